package cli

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"belay/backend/client/portable"
	"belay/backend/config"
)

var repository = os.DirFS("../..")

var (
	fence      = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	codeSpan   = regexp.MustCompile("``.+?``|`[^`]+`")
	linkTarget = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
	// pageInSource leaves out the end of a web address.
	pageInSource = regexp.MustCompile(`[^\w/](docs/[a-z-]+\.md(?:#[a-z-]+)?)`)
	quoted       = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	invocation   = regexp.MustCompile(`(?m)(?:^|[$|&;] |\()belay ([^\n#|&;<>)]*)`)
	commandWord  = regexp.MustCompile(`^[a-z][a-z-]*$`)
	longFlag     = regexp.MustCompile(`^--[a-z][a-z-]*`)
	dottedName   = regexp.MustCompile(`^([a-z]+)\.[\w.]+`)
)

// foreignFlags are those of the clients and other programs that the manual names by themselves.
var foreignFlags = []string{"--bare", "--continue", "--no-daemon", "--safe-mode", "--session-dir", "--yolo"}

// page is one file of the manual.
type page struct {
	name, prose string
	// code is its shell examples and its spans of code.
	code []string
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func manual(t *testing.T) (pages []page) {
	t.Helper()
	names, err := fs.Glob(repository, "docs/*.md")
	if len(names) == 0 {
		t.Fatalf("the manual has no pages (%v)", err)
	}
	for _, name := range append([]string{"README.md"}, names...) {
		text := read(t, name)
		p := page{name: name, prose: fence.ReplaceAllString(text, "")}
		for _, block := range fence.FindAllStringSubmatch(text, -1) {
			if block[1] == "sh" || block[1] == "console" {
				p.code = append(p.code, block[2])
			}
		}
		for _, span := range codeSpan.FindAllString(p.prose, -1) {
			p.code = append(p.code, strings.Join(strings.Fields(strings.Trim(span, "`")), " "))
		}
		pages = append(pages, p)
	}
	return pages
}

// resolves reports whether a path from the top of the repository exists, with the heading that its anchor names.
func resolves(t *testing.T, target string) bool {
	t.Helper()
	name, anchor, _ := strings.Cut(target, "#")
	if _, err := fs.Stat(repository, name); err != nil || anchor == "" {
		return err == nil
	}
	return slices.ContainsFunc(heading.FindAllStringSubmatch(fence.ReplaceAllString(read(t, name), ""), -1), func(found []string) bool {
		return anchor == strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-")
	})
}

func TestManualLinksResolve(t *testing.T) {
	pages := manual(t)
	for _, p := range pages {
		for _, link := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			target := path.Join(path.Dir(p.name), link[1])
			if strings.HasPrefix(link[1], "#") {
				target = p.name + link[1]
			}
			if !strings.Contains(link[1], "://") && !resolves(t, target) {
				t.Errorf("%s links to %s, which is not there", p.name, link[1])
			}
		}
	}
	for _, p := range pages[1:] {
		if !strings.Contains(pages[0].prose, "("+p.name+")") {
			t.Errorf("the README does not list %s", p.name)
		}
	}
}

func TestManualHasThePagesThatSourceNames(t *testing.T) {
	sourceEndings := []string{".go", ".ts", ".tsx", ".js", ".toml", ".yml", ".yaml", ".sh", ".sql", ".nsi"}
	notSource := []string{".git", ".belay", "node_modules", "dist", "bin", "out", "tools"}
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(notSource, entry.Name()):
			return fs.SkipDir
		case strings.HasSuffix(name, "_test.go"): // Tests make up projects, which have docs of their own.
		case entry.Type().IsRegular() && slices.Contains(sourceEndings, path.Ext(name)):
			text := read(t, name)
			if !strings.Contains(text, "docs/") {
				return nil
			}
			for _, found := range pageInSource.FindAllStringSubmatch(text, -1) {
				if !resolves(t, found[1]) {
					t.Errorf("%s names %s, which is not there", name, found[1])
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func hasFlag(cmd *cobra.Command, flag string) bool {
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	return cmd.Flag(strings.TrimPrefix(flag, "--")) != nil
}

func someCommandHasFlag(cmd *cobra.Command, flag string) bool {
	return hasFlag(cmd, flag) || slices.ContainsFunc(cmd.Commands(), func(child *cobra.Command) bool { return someCommandHasFlag(child, flag) })
}

// unknownWord gives the first command or flag of a command line that Belay does not have.
func unknownWord(root *cobra.Command, words []string) string {
	if len(words) == 0 || reporters[words[0]] != nil || words[0] == portable.ShimCommand {
		return "" // Main runs these with no tree of commands.
	}
	cmd := root
	for ; len(words) > 0 && cmd.HasSubCommands() && commandWord.MatchString(words[0]); words = words[1:] {
		child, _, _ := cmd.Find(words[:1])
		if child == cmd {
			return words[0]
		}
		cmd = child
	}
	if len(words) > 0 && words[0] == "CLIENT" {
		cmd, _, _ = root.Find([]string{"claude"})
	}
	for _, word := range words {
		flag := longFlag.FindString(strings.TrimPrefix(word, "["))
		goesToClient := cmd.DisableFlagParsing && (flag == "--model" || flag == "--version")
		if word == "--" {
			break
		} else if flag != "" && !goesToClient && !hasFlag(cmd, flag) {
			return flag
		}
	}
	return ""
}

func TestManualNamesRealCommandsAndFlags(t *testing.T) {
	root := new(app).commands()
	for _, p := range manual(t) {
		for _, code := range p.code {
			for _, line := range invocation.FindAllStringSubmatch(quoted.ReplaceAllString(code, "TEXT"), -1) {
				if word := unknownWord(root, strings.Fields(line[1])); word != "" {
					t.Errorf("%s: there is no %s in `belay %s`", p.name, word, strings.TrimSpace(line[1]))
				}
			}
			if flag := longFlag.FindString(code); flag != "" && !slices.Contains(foreignFlags, flag) && !someCommandHasFlag(root, flag) {
				t.Errorf("%s: no command has %s; if it is another program's, add it to foreignFlags", p.name, flag)
			}
		}
	}
}

func TestManualNamesRealSettings(t *testing.T) {
	known, tables := new(app).settings().Names(), map[string]bool{}
	for _, spec := range config.Specs {
		table, _, dotted := strings.Cut(spec.Name, ".")
		known, tables[table] = append(known, spec.Name), dotted
	}
	set := regexp.MustCompile(`belay config set ([a-z][\w.]+)`)
	for _, p := range manual(t) {
		for _, code := range p.code {
			var named []string
			for _, found := range set.FindAllStringSubmatch(code, -1) {
				named = append(named, found[1])
			}
			if found := dottedName.FindStringSubmatch(code); found != nil && tables[found[1]] && !slices.Contains([]string{".db", ".go", ".md"}, path.Ext(found[0])) {
				named = append(named, found[0])
			}
			for _, name := range named {
				if !slices.Contains(known, name) {
					t.Errorf("%s: there is no setting %s", p.name, name)
				}
			}
		}
	}
}
