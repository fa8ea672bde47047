package cli

import (
	"context"
	"fmt"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"belay/backend/api/local"
	"belay/backend/client/clients"
	"belay/backend/daemon"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	var credentialFile string
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve the team's tools to an MCP client, on stdio", Args: takes(0, 0),
		RunE: a.run(func(ctx context.Context, _ []string) error {
			bridge := mcp.Bridge{Daemon: a.api(), Revive: func(ctx context.Context) error { return daemon.Ensure(ctx, a.api()) }}
			bridge.Agent, bridge.Daemon.Runtime = os.Getenv(environ.AgentVar), os.Getenv(environ.LegVar)
			if credentialFile != "" {
				credential, err := local.ReadCredential(credentialFile)
				if err != nil {
					return err
				}
				bridge = mcp.Bridge{Daemon: credential.Client()}
				bridge.Daemon.Runtime = clients.Joiner().Conversation(os.Environ())
			} else if !local.InsideAgent() {
				return fault.New(fault.Refused, "outside an agent, `belay mcp` needs --config FILE; `belay team add NAME` writes that file")
			}
			if err := bridge.Serve(ctx, &sdk.StdioTransport{}); err != nil {
				return fmt.Errorf("%w; each message must be JSON of at most %d MiB", err, sdk.DefaultMaxLineLength>>20)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&credentialFile, "config", "", "the credential `FILE` of an agent that Belay did not start")
	return cmd
}
