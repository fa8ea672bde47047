package porting

import (
	"os"
	"path/filepath"
	"slices"

	"belay/backend/client/portable"
	"belay/backend/managed"
)

// Skills lists the folders that hold a SKILL.md. Of two with one name, the one in the earlier dir counts.
func (r *Reader) Skills(dirs ...string) (skills []portable.Skill) {
	for _, dir := range dirs {
		for _, name := range r.list(portable.Skills, dir) {
			_, err := r.Disk.Stat(filepath.Join(dir, name, "SKILL.md"))
			if err == nil && !slices.ContainsFunc(skills, func(each portable.Skill) bool { return each.Name == name }) {
				skills = append(skills, portable.Skill{Name: name, Dir: filepath.Join(dir, name)})
			}
		}
	}
	return skills
}

// LinkSkills links each skill into dir, unless the client finds that name there already, or in a folder that it also reads.
func LinkSkills(port *portable.Port, request portable.PortRequest, dir string, alsoReads ...string) {
	for _, skill := range request.Harness.Skills {
		if kind, reason := skillInPlace(request.Disk, skill, append([]string{dir}, alsoReads...)); reason != "" {
			port.Note(kind, portable.Skills, skill.Name, "%s", reason)
		} else {
			port.Place(portable.Skills, managed.Piece{Kind: managed.Link, Path: filepath.Join(dir, skill.Name), Content: skill.Dir}, skill.Name)
		}
	}
}

func skillInPlace(disk portable.Disk, skill portable.Skill, dirs []string) (kind portable.NoteKind, reason string) {
	source, _ := disk.Stat(skill.Dir)
	for _, dir := range dirs {
		path := filepath.Join(dir, skill.Name)
		if info, err := disk.Stat(path); err == nil && os.SameFile(info, source) {
			return portable.Remark, "it is read from " + dir + " already"
		} else if err == nil {
			return portable.Dropped, path + " is there already, and is left as it is"
		}
	}
	return "", ""
}
