// Package attachment holds the rules for files that agents send each other: what may go, from where, and where it may land.
package attachment

import (
	"bytes"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"belay/backend/fault"
	"belay/backend/secret"
)

// The limits.
const (
	perMessage = 5
	ImageBytes = 10 << 20
	TextBytes  = 1 << 20
	nameBytes  = 200
)

const (
	imageEndings = "png jpg jpeg gif webp"
	textEndings  = "md txt csv json log mjs cjs js ts py sh swift"
	elsewhere    = "name its location in evidence instead"
)

// File is an attachment with its content.
type File struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

func refuse(format string, args ...any) error {
	return fault.New(fault.Refused, "attachment_refused: "+format, args...)
}

func among(words, word string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(each string) bool { return strings.EqualFold(each, word) })
}

func ending(name string) string { return strings.TrimPrefix(path.Ext(name), ".") }

func unprintable(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }

// limit is how large a file of this name may be, if it may go at all.
func limit(name string) (int, error) {
	switch {
	case len(name) > nameBytes || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unprintable) || !utf8.ValidString(name):
		return 0, refuse("%.60q is not a plain file name of at most %d bytes; rename it", name, nameBytes)
	case strings.HasPrefix(name, "."):
		return 0, refuse("%q is hidden", name)
	case namedLikeCredential(name):
		return 0, refuse("%q is named like a credential", name)
	case among(imageEndings, ending(name)):
		return ImageBytes, nil
	case among(textEndings, ending(name)):
		return TextBytes, nil
	}
	return 0, refuse("%q does not end in one of %s %s; %s", name, imageEndings, textEndings, elsewhere)
}

func namedLikeCredential(name string) bool {
	name = strings.ToLower(name)
	joined := strings.NewReplacer("-", "", "_", "", " ", "", ".", "").Replace(name)
	return strings.HasPrefix(name, "id_") || among("pem key", ending(name)) ||
		slices.ContainsFunc(strings.Fields("secret credential password passwd apikey privatekey accesskey"),
			func(word string) bool { return strings.Contains(joined, word) })
}

// Check gives a file's media type, or says why it may not be sent.
func (f File) Check() (mediaType string, err error) {
	most, err := limit(f.Name)
	switch {
	case err != nil:
		return "", err
	case len(f.Data) > most:
		return "", refuse("%q is over %d MiB; %s", f.Name, most>>20, elsewhere)
	case among(imageEndings, ending(f.Name)):
		if mediaType = http.DetectContentType(f.Data); !among("image/png image/jpeg image/gif image/webp", mediaType) {
			return "", refuse("%q does not hold a PNG, JPEG, GIF or WebP image", f.Name)
		}
		return mediaType, nil
	case !utf8.Valid(f.Data) || bytes.IndexByte(f.Data, 0) >= 0:
		return "", refuse("%q is not UTF-8 text; save it as that", f.Name)
	case secret.Scrub(string(f.Data), nil) != string(f.Data):
		return "", refuse("%q holds what looks like a key, a token or a password; take that out", f.Name)
	case among("md", ending(f.Name)):
		return Markdown, nil
	}
	return "text/plain", nil
}

// CheckCount refuses more files than one message takes.
func CheckCount(files int) error {
	if files > perMessage {
		return refuse("a message takes at most %d files, not %d", perMessage, files)
	}
	return nil
}
