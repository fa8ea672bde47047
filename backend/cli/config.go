package cli

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/autostart"
	"belay/backend/config"
	"belay/backend/git"
)

func (a *app) configCommand() *cobra.Command {
	return parent("config", "Read and change the settings", a.configGetCommand(), a.configSetCommand())
}

func settingsHelp() string {
	scopes := map[config.Scope]string{config.Trusted: "  (from a repository only once it is trusted)", config.OwnerOnly: "  (never from a repository)"}
	lines := []string{"The settings, with their defaults:", ""}
	for _, spec := range config.Specs {
		lines = append(lines, "  "+spec.Name+" = "+literal(spec.Default)+scopes[spec.Scope], "      "+spec.Doc)
	}
	return strings.Join(lines, "\n")
}

func (a *app) configGetCommand() *cobra.Command {
	return &cobra.Command{
		Use: "get [KEY]", Short: "Print a setting as it holds in this folder, or all of them", Long: settingsHelp(), Args: takes(0, 1),
		RunE: a.run(func(_ context.Context, names []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			settings, err := a.settings().Load(dir, os.Environ())
			if err != nil {
				return err
			}
			for _, name := range settings.Ignored {
				note("this repository's %s counts only after `belay trust`", name)
			}
			if len(names) == 1 {
				value, err := a.settings().Get(settings, names[0])
				if err != nil {
					return err
				} else if text, isText := value.(string); isText {
					return a.report(value, func() { say("%s", text) })
				}
				return a.report(value, func() { say("%s", literal(value)) })
			}
			all := map[string]any{}
			for _, name := range a.settings().Names() {
				all[name], _ = a.settings().Get(settings, name) // Each of these names is a setting.
			}
			return a.report(all, func() {
				for _, name := range a.settings().Names() {
					say("%s = %s", name, literal(all[name]))
				}
			})
		}),
	}
}

func literal(value any) string {
	text, _ := json.Marshal(value) // Settings are of plain types.
	return string(text)
}

func (a *app) configSetCommand() *cobra.Command {
	var inRepo, inLocal bool
	cmd := &cobra.Command{
		Use: "set KEY VALUE", Short: "Change a setting", Long: settingsHelp(), Args: takes(2, 2),
		Example: "  belay config set order claude,codex",
		RunE: a.run(func(ctx context.Context, args []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			} else if err := ownerOnly(); err != nil {
				return err
			}
			path := a.home.Settings()
			if shared, local := config.RepoFiles(dir); inRepo {
				path = shared
			} else if inLocal {
				path = local
				if err := (git.Folder{Dir: dir, Env: os.Environ()}).Exclude(ctx, "/.belay/"+filepath.Base(local)); err != nil {
					note("keep %s out of git yourself: %v", local, err)
				}
			}
			if err := a.settings().Set(path, args[0], args[1]); err != nil {
				return err
			} else if err := autostart.Changed(a.settings(), args[0]); err != nil {
				return err
			}
			if a.api().NoteSetting(ctx, args[0], path) == nil { // A daemon that is down reads the file when it starts.
				_ = a.api().Recheck(ctx)
			}
			return a.report(map[string]string{"key": args[0], "file": path}, func() { say("Set %s in %s.", args[0], shortPath(path)) })
		}),
	}
	cmd.Flags().BoolVar(&inRepo, "repo", false, "in this repository's .belay/config.toml")
	cmd.Flags().BoolVar(&inLocal, "local", false, "in this repository's .belay/config.local.toml, which git ignores")
	cmd.MarkFlagsMutuallyExclusive("repo", "local")
	return cmd
}
