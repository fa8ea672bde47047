package attachment

import (
	"bytes"
	"image"
	_ "image/gif"  // for its size
	_ "image/jpeg" // for its size
	"image/png"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // for its size
)

// What a model's API takes inline. It refuses the whole conversation over one image that is larger.
const (
	inlineBytes = 15 << 18
	inlineSide  = 8000
	shrunkSide  = 2576
	// A small file can claim enough pixels to fill the memory.
	mostPixels = 40 << 20
)

// Inline is an image as a model can be shown it, or nil. A PNG that is too large is shrunk.
func Inline(data []byte) []byte {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	longest := max(size.Width, size.Height)
	if err == nil && len(data) <= inlineBytes && longest <= inlineSide {
		return data
	} else if err != nil || format != "png" || size.Width*size.Height > mostPixels {
		return nil
	}
	whole, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	for side := min(longest, shrunkSide); ; side = side * 2 / 3 {
		small := image.NewRGBA(image.Rect(0, 0, max(size.Width*side/longest, 1), max(size.Height*side/longest, 1)))
		draw.ApproxBiLinear.Scale(small, small.Rect, whole, whole.Bounds(), draw.Src, nil)
		var out bytes.Buffer
		if png.Encode(&out, small) != nil {
			return nil
		} else if out.Len() <= inlineBytes {
			return out.Bytes()
		}
	}
}
