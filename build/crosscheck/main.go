// Command crosscheck checks the types of the module's code for another system. It reads the dependencies'
// declarations from source, which takes a fraction of the time of compiling them.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	if len(os.Args) < 4 {
		fmt.Fprintln(os.Stderr, "the form is `crosscheck OS/ARCH TAGS PACKAGE...`")
		os.Exit(2)
	}
	goos, goarch, _ := strings.Cut(os.Args[1], "/")
	root, _ := filepath.Abs(".")
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax &^ packages.NeedTypesInfo, Tests: true, BuildFlags: []string{"-tags", os.Args[2]},
		Env: append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"),
		ParseFile: func(set *token.FileSet, name string, source []byte) (*ast.File, error) {
			file, err := parser.ParseFile(set, name, source, parser.SkipObjectResolution)
			if err == nil && !strings.HasPrefix(name, root) && filepath.Ext(name) == ".go" { // A test's main is generated.
				dropBodies(file)
			}
			return file, err
		},
	}, os.Args[3:]...)
	failed := err != nil
	if failed {
		fmt.Fprintln(os.Stderr, err)
	}
	for _, each := range loaded {
		for _, problem := range each.Errors {
			failed = true
			fmt.Fprintln(os.Stderr, problem)
		}
	}
	if failed {
		os.Exit(1)
	}
}

func dropBodies(file *ast.File) {
	for _, declaration := range file.Decls {
		if function, is := declaration.(*ast.FuncDecl); is {
			function.Body = nil
		}
	}
}
