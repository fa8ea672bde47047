package wire

// Setup is what was done to make a worktree ready.
type Setup struct {
	Worktree string  `json:"worktree"`
	Copied   int     `json:"copied" doc:"How many files were missing or different."`
	Replaced *string `json:"replaced" doc:"The folder that keeps the files that they replaced."`
	Command  *string `json:"command" doc:"The set-up command that ran."`
	Problem  *string `json:"problem" doc:"What failed, with the end of the command's output."`
}
