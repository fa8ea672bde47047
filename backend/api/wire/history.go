package wire

import "time"

// Conversation is one row of `belay history`.
type Conversation struct {
	ID        string     `json:"id" doc:"The client's name, a colon, and the client's own id."`
	Client    string     `json:"client"`
	Login     string     `json:"login"`
	Title     *string    `json:"title"`
	Dir       *string    `json:"dir"`
	Repo      *string    `json:"repo" doc:"The main checkout, or outside git the folder."`
	Branch    *string    `json:"branch"`
	StartedAt *time.Time `json:"started_at"`
	UpdatedAt time.Time  `json:"updated_at" doc:"Its last activity."`
	Size      int64      `json:"size" doc:"Of its transcript, in bytes."`
	Agent     *string    `json:"agent" doc:"The agent that last worked in it, which may have been removed."`
	Managed   bool       `json:"managed" doc:"Whether an agent ever worked in it."`
	Current   bool       `json:"current" doc:"Whether that agent is running, and in this conversation now."`
	Live      bool       `json:"live" doc:"Whether any process is on it, where the client leaves a marker."`
	Hidden    bool       `json:"hidden" doc:"A subagent's thread, or one that the client does not list."`
	Parent    *string    `json:"parent" doc:"The conversation that started this subagent."`
	Archived  bool       `json:"archived" doc:"The client has deleted it, and only the archive has it."`
	Readable  bool       `json:"readable" doc:"Whether its messages can be shown."`
	// CanContinue and WhyNot are about its own client. A readable one can always go to another.
	CanContinue bool       `json:"can_continue"`
	WhyNot      *string    `json:"why_not" doc:"Why its own client cannot continue it."`
	Snippet     []Fragment `json:"snippet" nullable:"false" doc:"Where a search found its words in what was said."`
}

// Fragment is a run of a snippet.
type Fragment struct {
	Text  string `json:"text"`
	Match bool   `json:"match"`
}

// HistoryQuery narrows the list. Every part must hold.
type HistoryQuery struct {
	Client   string `query:"client" doc:"One or more, with commas."`
	Login    string `query:"login"`
	Repo     string `query:"repo" doc:"A repository's name or path."`
	Agent    string `query:"agent"`
	Search   string `query:"search" maxLength:"1000" doc:"Words to find in the title, folder, branch, id or what was said."`
	Managed  bool   `query:"managed"`
	External bool   `query:"external"`
	Live     bool   `query:"live"`
	Hidden   bool   `query:"hidden" doc:"Include subagents' threads."`
	Limit    int    `query:"limit" minimum:"0" doc:"All when 0."`
	Offset   int    `query:"offset" minimum:"0"`
}

// HistoryRefresh brings the index up to date with the stores.
type HistoryRefresh struct {
	Caller
	Full bool `json:"full,omitempty" doc:"Read every transcript again."`
	Text bool `json:"text,omitempty" doc:"Wait until what was said is indexed too."`
}

// HistoryStatus says how far the index has got.
type HistoryStatus struct {
	Phase         string          `json:"phase" enum:"idle,listing,indexing" doc:"Listing finds conversations; indexing reads what was said."`
	Done          int64           `json:"done" doc:"Of this phase: conversations when listing, bytes when indexing."`
	Total         int64           `json:"total"`
	Conversations int             `json:"conversations"`
	FullText      bool            `json:"full_text" doc:"Whether what was said is indexed."`
	Clients       []HistoryClient `json:"clients" nullable:"false"`
}

// HistoryClient is one row of `belay history clients`.
type HistoryClient struct {
	Name          string   `json:"name"`
	Title         string   `json:"title"`
	Readable      bool     `json:"readable"`
	CanContinue   bool     `json:"can_continue"`
	Conversations int      `json:"conversations"`
	Homes         []string `json:"homes" nullable:"false"`
	Error         *string  `json:"error" doc:"What could not be read in the last scan. The earlier rows stay."`
}

// Continuation starts an agent on a conversation.
type Continuation struct {
	To          string   `json:"to,omitempty" doc:"A login. One of another client gets a bundle."`
	Name        string   `json:"name,omitempty"`
	Prompt      string   `json:"prompt,omitempty"`
	Args        []string `json:"args,omitempty" nullable:"false"`
	Env         []string `json:"env,omitempty" nullable:"false" doc:"The login shell's when left out."`
	Cols        int      `json:"cols,omitempty"`
	Rows        int      `json:"rows,omitempty"`
	AwaitViewer bool     `json:"await_viewer,omitempty"`
}
