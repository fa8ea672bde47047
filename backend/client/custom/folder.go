package custom

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/files"
)

const sizeLimit = 256 << 10

// Folder holds a spec for each custom client. It is read at each use, so no change needs a restart.
type Folder struct {
	Dir string
	// Reserved are the built-in clients' names.
	Reserved []string
}

// CheckName refuses what cannot name a custom client.
func (f Folder) CheckName(name string) error {
	if !validName().MatchString(name) {
		return fault.New(fault.Usage, "%q cannot be a client's name; use up to 30 letters, digits, dashes and underscores", name)
	} else if slices.Contains(f.Reserved, name) {
		return fault.New(fault.Usage, "%s is a built-in client; choose another name", name)
	}
	return nil
}

// Template is a spec to start from, for a name that may be used.
func (f Folder) Template(name string) (string, error) { return template(name), f.CheckName(name) }

// Parse checks a spec. The name is for one that states none.
func (f Folder) Parse(source []byte, name string) (*Client, error) {
	s, err := decode(source, name)
	if err == nil {
		err = f.CheckName(s.Name)
	}
	if err == nil {
		err = s.check()
	}
	if err != nil {
		return nil, err
	}
	groups, err := s.groups()
	return &Client{spec: s, groups: groups, source: source}, err
}

// Read is Parse for what an editor saved as a file.
func (f Folder) Read(from io.Reader, file string) (*Client, error) {
	source, err := io.ReadAll(io.LimitReader(from, sizeLimit+1))
	if err == nil && len(source) > sizeLimit {
		err = fmt.Errorf("a spec is at most %d KiB", sizeLimit>>10)
	}
	if err == nil {
		source, err = files.Text(bytes.NewReader(source))
	}
	var c *Client
	if err == nil {
		c, err = f.Parse(source, nameOf(file))
	}
	if fault.KindOf(err) == fault.Refused {
		return nil, fmt.Errorf("%s cannot be used: %w", file, err)
	} else if err != nil {
		return nil, fault.New(fault.Usage, "%s cannot be used: %v", file, err)
	}
	return c, nil
}

func nameOf(file string) string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(file)), ".json")
}

func (f Folder) files() (found []string, err error) {
	entries, err := os.ReadDir(f.Dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".json") && name[0] != '.' {
			found = append(found, name)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return found, err
}

// Names lists the specs, broken ones too.
func (f Folder) Names() ([]string, error) {
	names, err := f.files()
	for i, file := range names {
		names[i] = nameOf(file)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Find is the file of a spec, in whatever letter case.
func (f Folder) Find(name string) (string, error) {
	found, err := f.files()
	for _, file := range found {
		if strings.EqualFold(nameOf(file), name) {
			return filepath.Join(f.Dir, file), nil
		}
	}
	if err == nil {
		err = fault.New(fault.NotFound, "there is no custom client %q; `belay client ls` lists them", name)
	}
	return "", err
}

// Load reads a spec by its name.
func (f Folder) Load(name string) (*Client, error) {
	path, err := f.Find(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fault.New(fault.Usage, "%s cannot be used: it is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	c, err := f.Read(file, path)
	if err == nil && c.Name() != nameOf(path) {
		return nil, fault.New(fault.Usage, "%s cannot be used: its name is %q; rename one to match the other", path, c.Name())
	}
	return c, err
}

// Save installs a spec as it was written, and returns its file. Only with replace does it overwrite another.
func (f Folder) Save(c *Client, replace bool) (string, error) {
	path, err := f.Find(c.Name())
	if err != nil {
		path = filepath.Join(f.Dir, c.Name()+".json")
	} else if old, _ := files.ReadText(path); !replace && !bytes.Equal(old, c.source) {
		return "", fault.New(fault.Refused, "%s already has another spec, %s; give --force to replace it", c.Name(), path)
	}
	return path, files.Replace(path, c.source)
}
