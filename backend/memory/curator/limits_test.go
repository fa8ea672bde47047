package curator

import (
	"testing"

	"belay/backend/api/wire"
	"belay/fixtures/sized"
)

func TestAReviewHasALimit(t *testing.T) {
	room, review := wire.Memory{Room: "shop", Enabled: true, Curator: new("curator"), Entries: maxReviewed}, wire.CurateRequest{Review: true}
	if err := new(Service).checkRequest(t.Context(), room, review); err != nil {
		t.Error(err)
	}
	room.Entries++
	sized.Refused(t, new(Service).checkRequest(t.Context(), room, review), "at most 400 entries")
}
