// Command belay is the command line, the daemon and the holders, in one program.
package main

import (
	"os"

	"belay/backend/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
