package api

import (
	"context"
	"errors"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"belay/backend/api/wire"
)

type (
	pageInput struct {
		ID     string `path:"id" doc:"A conversation's id, or a unique start of it."`
		Branch string `query:"branch" maxLength:"100" doc:"The default one when left out. A cursor knows its own."`
		wire.PageQuery
	}
	threadInput struct {
		Named
		wire.PageQuery
	}
)

func (s *Server) readerRoutes() {
	answer(s, op{"GET", "/conversations/{id}/page", ownerOnly, "readConversation", "Read a page of one branch of a conversation"},
		func(context.Context, *pageInput) (wire.Page, error) { return wire.Page{}, errors.ErrUnsupported })
	answer(s, op{"GET", "/agents/{name}/thread", ownerOnly, "readThread", "Read a page of an agent's legs, as one thread"},
		func(context.Context, *threadInput) (wire.Page, error) { return wire.Page{}, errors.ErrUnsupported })
	for key, o := range map[string]op{
		"id":   {"GET", "/conversations/{id}/stream", ownerOnly, "followConversation", "Follow a conversation from a page's follow cursor"},
		"name": {"GET", "/agents/{name}/thread/stream", ownerOnly, "followThread", "Follow an agent's thread from a page's follow cursor"},
	} {
		text := &huma.Schema{Type: "string"}
		s.describe(o, "200", "text/event-stream", reflect.TypeFor[wire.Growth](),
			&huma.Param{Name: key, In: "path", Required: true, Schema: text},
			&huma.Param{Name: "cursor", In: "query", Required: true, Schema: text},
			&huma.Param{Name: "Last-Event-ID", In: "header", Schema: text, Description: "It wins over the cursor."})
	}
}
