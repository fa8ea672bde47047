package wire

// Caller is where a request comes from. With no environment, the login shell's is used.
type Caller struct {
	Dir string   `json:"dir,omitempty"`
	Env []string `json:"env,omitempty" nullable:"false" doc:"KEY=VALUE entries, kept in memory only."`
}

// Login is one row of `belay login ls`.
type Login struct {
	Login     string  `json:"login"`
	Client    string  `json:"client"`
	Name      string  `json:"name"`
	Title     string  `json:"title"`
	Home      *string `json:"home" doc:"Null for a default login, which has the client's usual one."`
	Installed bool    `json:"installed"`
	SignedIn  bool    `json:"signed_in"`
	Metered   bool    `json:"metered" doc:"Billed per token."`
	Account   *string `json:"account"`
	Plan      *string `json:"plan"`
	Problem   *string `json:"problem" doc:"Why it could not take over, and the next step."`
}

// NewLogin makes a second home for a client, or adopts one.
type NewLogin struct {
	Client string   `json:"client"`
	Name   string   `json:"name"`
	Home   string   `json:"home,omitempty" doc:"An existing home to adopt."`
	Env    []string `json:"env,omitempty" nullable:"false" doc:"K=V, or K=$OTHER to read the value at each launch."`
	Caller Caller   `json:"caller,omitzero"`
}

// Command is how to run a login's client.
type Command struct {
	Program    string   `json:"program"`
	Env        []string `json:"env" nullable:"false"`
	SignInArgs []string `json:"sign_in_args" nullable:"false"`
}

// Trust is the answer to trusting a folder.
type Trust struct {
	Dir      string   `json:"dir"`
	Trusted  bool     `json:"trusted"`
	Logins   []string `json:"logins" nullable:"false" doc:"Those that now trust it."`
	Problems []string `json:"problems" nullable:"false"`
}

// Setting is one of the owner's settings.
type Setting struct {
	Key     string `json:"key"`
	Doc     string `json:"doc"`
	Value   any    `json:"value"`
	Default any    `json:"default"`
}

// NewSetting changes a setting in the owner's file.
type NewSetting struct {
	Value string `json:"value" doc:"As it would be typed after belay config set KEY."`
}
