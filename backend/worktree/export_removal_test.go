package worktree

// TrashName is what a tree's folder is called while it is deleted.
func TrashName(t Tree) string { return t.trashName() }
