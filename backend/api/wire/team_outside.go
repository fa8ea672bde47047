package wire

import "time"

// RuntimeHeader says where a tool call comes from: an outside agent's conversation, or the leg of one of Belay's.
const RuntimeHeader = "Belay-Runtime"

// OutsideReport is what an outside agent's hook or status line tells. It holds no text of the conversation.
type OutsideReport struct {
	Conversation string           `json:"conversation,omitempty" maxLength:"128"`
	Activity     string           `json:"activity,omitempty" enum:"working,idle,failed"`
	Model        string           `json:"model,omitempty"`
	Effort       string           `json:"effort,omitempty"`
	Windows      []ReportedWindow `json:"windows,omitempty" maxItems:"10"`
	TakesMail    bool             `json:"takes_mail,omitempty"`
}

// ReportedWindow is one usage window of an outside agent's login.
type ReportedWindow struct {
	Name        string    `json:"name" maxLength:"20"`
	UsedPercent float64   `json:"used_percent" minimum:"0"`
	ResetsAt    time.Time `json:"resets_at,omitzero" required:"false"`
}

// Notice is text for an outside agent's model. It is empty when there is nothing to say.
type Notice struct {
	Content string `json:"content"`
	Event   string `json:"event"`
}

// The events of a channel.
const (
	NoticeConnected = "connected"
	NoticeBootstrap = "bootstrap"
	NoticeMail      = "mail"
	// NoticeReplaced ends a channel that a later bridge of the same conversation has taken over.
	NoticeReplaced = "replaced"
)

// TokenHolder is whom a token stands for.
type TokenHolder struct {
	Name string `json:"name"`
}
