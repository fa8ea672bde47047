package wire

import "time"

// Member is an agent of the team, whether Belay started it or not.
type Member struct {
	Name              string     `json:"name"`
	Outside           bool       `json:"outside" doc:"Belay did not start it."`
	Curator           bool       `json:"curator" doc:"Belay made it to curate a memory. It has no terminal, and reads no mail."`
	Person            *string    `json:"person" doc:"The guest or operator whose agent it is."`
	Role              string     `json:"role"`
	Coordinator       bool       `json:"coordinator"`
	CanBroadcast      bool       `json:"can_broadcast"`
	AllowedRecipients []string   `json:"allowed_recipients" nullable:"false" doc:"Empty when it may write to everyone."`
	Enabled           bool       `json:"enabled"`
	Paused            bool       `json:"paused" doc:"Its mail is kept, and does not wake it."`
	Client            *string    `json:"client"`
	Login             *string    `json:"login"`
	Model             *string    `json:"model"`
	Effort            *string    `json:"effort"`
	Activity          *string    `json:"activity" doc:"An agent's state. For an outside member: working, idle or failed, or null if it has not said."`
	ActivitySince     *time.Time `json:"activity_since"`
	Strip             []int      `json:"strip" nullable:"false" doc:"The seconds worked in each of the last 96 quarter hours, oldest first."`
	ActiveSeconds     int        `json:"active_seconds" doc:"The sum of the strip."`
	Windows           []Window   `json:"windows" nullable:"false" doc:"The usage of its login. A weekly window has a pace."`
	Unseen            int        `json:"unseen" doc:"Messages that it has not acknowledged."`
	UnseenNotified    int        `json:"unseen_notified" doc:"Those of them that it has been told of."`
	OldestUnseenAt    *time.Time `json:"oldest_unseen_notified_at"`
	LastMessageAt     *time.Time `json:"last_message_at"`
	Rooms             []string   `json:"rooms" nullable:"false"`
	CreatedAt         time.Time  `json:"created_at"`
}

// MemberChange sets the rights that it names, and keeps the rest.
type MemberChange struct {
	Role              *string   `json:"role,omitempty"`
	Coordinator       *bool     `json:"coordinator,omitempty"`
	CanBroadcast      *bool     `json:"can_broadcast,omitempty"`
	AllowedRecipients *[]string `json:"allowed_recipients,omitempty" doc:"Empty allows everyone."`
	Enabled           *bool     `json:"enabled,omitempty"`
	Paused            *bool     `json:"paused,omitempty"`
}

// NewMember admits an agent that Belay does not start.
type NewMember struct {
	Name string `json:"name"`
	MemberChange
}

// Credential is what an outside member's file holds. Belay keeps only a hash of the token.
type Credential struct {
	URL   string `json:"url"`
	Name  string `json:"name"`
	Token string `json:"token"`
}

// Room is a group of members.
type Room struct {
	Name      string    `json:"room_id" see:"all"`
	Repo      *string   `json:"repo" doc:"Set for a repository's own room."`
	Archived  bool      `json:"archived" see:"all"`
	Members   []string  `json:"members" see:"all" nullable:"false"`
	CreatedAt time.Time `json:"created_at" see:"all"`
}

// NewRoom makes a room.
type NewRoom struct {
	Name    string   `json:"room_id"`
	Members []string `json:"members,omitempty" nullable:"false"`
}

// RoomChange adds and removes members, and keeps the rest.
type RoomChange struct {
	Add    []string `json:"add,omitempty" nullable:"false"`
	Remove []string `json:"remove,omitempty" nullable:"false"`
}

// DeletedRoom is what went with a room.
type DeletedRoom struct {
	Name               string              `json:"room_id" see:"team"`
	FormerMembers      []string            `json:"former_members" see:"team" nullable:"false"`
	Withdrawn          int                 `json:"withdrawn_deliveries" see:"team"`
	CancelledSchedules []CancelledSchedule `json:"cancelled_schedules" see:"team" nullable:"false"`
}

// CancelledSchedule is a schedule whose room has gone.
type CancelledSchedule struct {
	ID    string `json:"id" see:"team"`
	Owner string `json:"owner" see:"team"`
}

// OwnerRequest is something that a member asks of the owner.
type OwnerRequest struct {
	ID             int64     `json:"id" doc:"A request that is reworded gets a new one."`
	Member         string    `json:"member"`
	Question       *string   `json:"question" doc:"The message that asked. Null for the member's one replaceable request."`
	Count          int       `json:"count"`
	Text           string    `json:"text"`
	Options        []string  `json:"options" nullable:"false"`
	Recommendation *string   `json:"recommendation"`
	SetAt          time.Time `json:"set_at"`
}

// OwnerAnswer is one of a request's options, or any text.
type OwnerAnswer struct {
	Text string `json:"text"`
}
