package local

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

func memberPath(name string) string { return "/team/members/" + url.PathEscape(name) }

func roomPath(name string) string { return "/team/rooms/" + url.PathEscape(name) }

// Members lists the team.
func (c Client) Members(ctx context.Context) ([]wire.Member, error) {
	return call[[]wire.Member](ctx, c, http.MethodGet, "/team/members", nil)
}

// Admit makes a member of an agent that Belay does not start.
func (c Client) Admit(ctx context.Context, member wire.NewMember) (wire.Credential, error) {
	return call[wire.Credential](ctx, c, http.MethodPost, "/team/members", member)
}

// ChangeMember sets a member's rights.
func (c Client) ChangeMember(ctx context.Context, name string, change wire.MemberChange) error {
	return c.do(ctx, http.MethodPatch, memberPath(name), change)
}

// RemoveMember forgets an outside member.
func (c Client) RemoveMember(ctx context.Context, name string) error {
	return c.do(ctx, http.MethodDelete, memberPath(name), nil)
}

// RotateToken replaces an outside member's token.
func (c Client) RotateToken(ctx context.Context, name string) (wire.Credential, error) {
	return call[wire.Credential](ctx, c, http.MethodPost, memberPath(name)+"/token", nil)
}

// OwnerRequests lists what the members ask of the owner.
func (c Client) OwnerRequests(ctx context.Context) ([]wire.OwnerRequest, error) {
	return call[[]wire.OwnerRequest](ctx, c, http.MethodGet, "/team/requests", nil)
}

// AnswerRequest mails the owner's answer.
func (c Client) AnswerRequest(ctx context.Context, id int64, text string) error {
	return c.do(ctx, http.MethodPost, fmt.Sprint("/team/requests/", id, "/answer"), wire.OwnerAnswer{Text: text})
}

// Rooms lists the rooms.
func (c Client) Rooms(ctx context.Context) ([]wire.Room, error) {
	return call[[]wire.Room](ctx, c, http.MethodGet, "/team/rooms", nil)
}

// Room describes a room.
func (c Client) Room(ctx context.Context, name string) (wire.Room, error) {
	return call[wire.Room](ctx, c, http.MethodGet, roomPath(name), nil)
}

// CreateRoom makes a room.
func (c Client) CreateRoom(ctx context.Context, room wire.NewRoom) (wire.Room, error) {
	return call[wire.Room](ctx, c, http.MethodPost, "/team/rooms", room)
}

// ChangeRoom adds and removes members.
func (c Client) ChangeRoom(ctx context.Context, name string, change wire.RoomChange) (wire.Room, error) {
	return call[wire.Room](ctx, c, http.MethodPatch, roomPath(name), change)
}

// ArchiveRoom closes a room to new messages.
func (c Client) ArchiveRoom(ctx context.Context, name string) (wire.Room, error) {
	return call[wire.Room](ctx, c, http.MethodPost, roomPath(name)+"/archive", nil)
}

// DeleteRoom deletes a room.
func (c Client) DeleteRoom(ctx context.Context, name string) (wire.DeletedRoom, error) {
	return call[wire.DeletedRoom](ctx, c, http.MethodDelete, roomPath(name), nil)
}
