package pipeline

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/files"
)

// MaxTemplate is the most bytes that a template may have.
const MaxTemplate = 64 << 10

//go:embed prompts
var defaults embed.FS

var (
	placeholders = []string{"task", "title", "station", "branch", "trunk", "worktree", "leases", "feedback"}
	placeholder  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{ *[A-Za-z_]+ *\}\}`) })
)

// fill makes one pass, so a placeholder inside a value stays text.
func fill(template string, value func(name, written string) string) string {
	return placeholder().ReplaceAllStringFunc(template, func(written string) string {
		return value(word(strings.Trim(written, "{}")), written)
	})
}

// maxPlaceholders keeps a prompt from being as long as its template times its task.
const maxPlaceholders = 100

func checkPlaceholders(template string) error {
	all := placeholder().FindAllString(template, maxPlaceholders+1)
	if len(all) > maxPlaceholders {
		return fault.New(fault.Usage, "a prompt has at most %d placeholders", maxPlaceholders)
	}
	for _, written := range all {
		if !slices.Contains(placeholders, word(strings.Trim(written, "{}"))) {
			return fault.New(fault.Usage, "there is no placeholder %.40s; the placeholders are %s", written, strings.Join(placeholders, ", "))
		}
	}
	return nil
}

// Templates lists the built-in templates, then the owner's others.
func (l Library) Templates() (list []wire.PromptTemplate, err error) {
	names := []string{"plan", "build", "review"}
	for _, file := range filesIn(l.Config.Home.File("prompts"), ".md") {
		if isName(file.name) && !slices.Contains(names, file.name) {
			names = append(names, file.name)
		}
	}
	for _, name := range names {
		template, err := l.Template(name)
		if err != nil {
			return nil, err
		}
		list = append(list, template)
	}
	return list, nil
}

// Template reads one. A name that has no text of its own gets that of build.
func (l Library) Template(name string) (template wire.PromptTemplate, err error) {
	path, err := l.templateFile(name)
	if err != nil {
		return template, err
	}
	template = wire.PromptTemplate{Name: word(name), Placeholders: placeholders}
	if text, err := defaults.ReadFile("prompts/" + template.Name + ".md"); err == nil {
		template.Default = string(text)
	} else if build, err := l.Template("build"); err == nil {
		template.Default = build.Text
	} else {
		return template, err
	}
	text, err := readText(path)
	if template.Text, template.Edited = text, trim(text) != ""; !template.Edited {
		template.Text = template.Default
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return template, err
}

// SetTemplate saves the owner's text for a template.
func (l Library) SetTemplate(name, text string) (template wire.PromptTemplate, err error) {
	path, err := l.templateFile(name)
	switch text = trim(strings.ReplaceAll(text, "\r\n", "\n")); {
	case err != nil:
	case text == "":
		err = fault.New(fault.Usage, "the template is empty; `belay card prompt %s --reset` returns it to its default", word(name))
	case len(text) > MaxTemplate:
		err = fault.New(fault.Usage, "a template may be at most %d KiB; shorten it", MaxTemplate>>10)
	default:
		err = checkPlaceholders(text)
	}
	if err != nil {
		return template, err
	} else if err := files.Replace(path, []byte(text+"\n")); err != nil {
		return template, err
	}
	return l.Template(name)
}

// ResetTemplate returns a template to its default.
func (l Library) ResetTemplate(name string) (template wire.PromptTemplate, err error) {
	path, err := l.templateFile(name)
	if err != nil {
		return template, err
	} else if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return template, err
	}
	return l.Template(name)
}

func (l Library) templateFile(name string) (string, error) {
	if name = word(name); !isName(name) {
		return "", fault.New(fault.Usage, "%.40q cannot name a template; use 1 to %d letters, digits, - and _", name, maxName)
	}
	for _, file := range filesIn(l.Config.Home.File("prompts"), ".md") {
		if file.name == name {
			return file.path, nil
		}
	}
	return l.Config.Home.File("prompts", name+".md"), nil
}
