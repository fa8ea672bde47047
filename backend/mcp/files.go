package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"runtime"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/fault"
	"belay/backend/team"
	"belay/backend/team/attachment"
)

// places keeps files away from Belay's state and the clients' homes, wherever the environment has put them.
func (b Bridge) places() attachment.Places {
	places := attachment.Places{Temp: []string{os.TempDir()}, Private: []string{string(b.Daemon.Home)}}
	places.Home, _ = os.UserHomeDir() // Without one, only the temporary folder is allowed.
	places.Work, _ = os.Getwd()
	places.Token, _ = b.Daemon.Token()
	if runtime.GOOS != "windows" {
		places.Temp = append(places.Temp, "/tmp")
	}
	for _, each := range clients.All() {
		if historian, keeps := each.(client.Historian); keeps {
			places.Private = append(places.Private, historian.Home(client.Login{Env: os.Environ()}))
		}
	}
	return places
}

// attach uploads the files that arguments name, and puts their ids in the place of their paths.
func (s server) attach(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	var paths []string
	if s.places != nil && json.Unmarshal(arguments, &fields) == nil {
		_ = json.Unmarshal(fields["attachments"], &paths) // The daemon says what is wrong with anything else.
	}
	if len(paths) == 0 {
		return arguments, nil
	} else if err := attachment.CheckCount(len(paths)); err != nil {
		return nil, err
	}
	places, uploads := s.places(), make([]json.RawMessage, len(paths))
	for i, path := range paths { // None leaves the machine unless all may.
		file, err := places.Read(path)
		if err != nil {
			return nil, fmt.Errorf("%w. Nothing was sent", err)
		}
		uploads[i], _ = json.Marshal(file)
	}
	ids := make([]string, len(paths))
	for i, upload := range uploads {
		var stored wire.Attachment
		if err := s.callInto(ctx, "upload_attachment", upload, &stored); err != nil {
			return nil, err
		}
		ids[i] = stored.ID
	}
	fields["attachments"], _ = json.Marshal(ids)
	return json.Marshal(fields)
}

func (s server) callInto(ctx context.Context, operation string, arguments json.RawMessage, result any) error {
	answer, err := s.call(ctx, operation, arguments)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, result)
}

// getAttachment saves the file if that was asked, and gives its image or its text as a block of its own.
func (s server) getAttachment(ctx context.Context, arguments json.RawMessage) (*sdk.CallToolResult, error) {
	var in team.AttachmentRequest
	var out team.AttachmentAnswer
	if json.Unmarshal(arguments, &in) == nil && in.SaveTo != "" && s.places == nil {
		return nil, team.Refuse(fault.Refused, "attachment_refused", "only `belay mcp` saves files; over HTTP, leave out save_to")
	}
	err := s.callInto(ctx, "get_attachment", arguments, &out)
	if err == nil && in.SaveTo != "" {
		out.SavedTo, err = s.places().Save(in.SaveTo, attachment.File{Name: out.Name, Data: out.Original})
	}
	if err != nil {
		return nil, err
	}
	view := out.View
	out.Original, out.Image, out.Text = nil, nil, nil
	about, err := json.Marshal(out)
	result := text(string(about))
	if view.Image != nil {
		result.Content = append(result.Content, &sdk.ImageContent{Data: view.Image, MIMEType: http.DetectContentType(view.Image)})
	} else if part := wire.Or(view.Text, ""); part != "" {
		result.Content = append(result.Content, &sdk.TextContent{Text: part})
	}
	return result, err
}
