package api

import (
	"context"
	"mime"
	"strings"

	"belay/backend/team/attachment"
)

type download struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Policy      string `header:"Content-Security-Policy"`
	Body        []byte
}

func (s *Server) attachmentRoute() {
	register(s, op{"GET", "/team/attachments/{id}", ownerOnly, "getAttachment", "Download an attachment, as an image or as plain text"},
		func(ctx context.Context, in *textIDInput) (*download, error) {
			about, data, err := s.Team.Attachment(ctx, in.ID)
			if !strings.HasPrefix(about.MediaType, "image/") {
				about.MediaType = "text/plain; charset=utf-8"
			}
			disposition := mime.FormatMediaType("attachment", map[string]string{"filename": attachment.SavedName(about.Name)})
			return &download{about.MediaType, disposition, "default-src 'none'; sandbox", data}, err
		})
}
