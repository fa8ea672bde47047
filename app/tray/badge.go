package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"runtime"
	"strconv"

	ico "github.com/sergeymakinen/go-ico"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Panels scale the icon down, which smooths its edges. They are hard because systray garbles translucent pixels.
const iconSize = 64

var (
	slate = color.RGBA{0x33, 0x41, 0x55, 0xff}
	grey  = color.RGBA{0x8b, 0x92, 0x9c, 0xff}
	amber = color.RGBA{0xf5, 0xa6, 0x23, 0xff}
	red   = color.RGBA{0xc6, 0x2f, 0x2f, 0xff}
	white = color.RGBA{0xff, 0xff, 0xff, 0xff}
	black = color.RGBA{0x14, 0x18, 0x1f, 0xff}
)

// badge is what the icon shows.
type badge struct {
	count        int
	down, failed bool
}

func (b badge) tooltip() string {
	switch {
	case b.down:
		return "Belay: no connection to the daemon"
	case b.count == 1:
		return "Belay: 1 item needs you"
	case b.count > 1:
		return fmt.Sprintf("Belay: %d items need you", b.count)
	case b.failed:
		return "Belay: something failed; see the menu"
	}
	return "Belay: nothing needs you"
}

// icon is the drawing in the format that this system's tray takes.
func (b badge) icon() []byte {
	if runtime.GOOS != "windows" {
		return encodePNG(b.draw())
	}
	var encoded bytes.Buffer
	_ = ico.Encode(&encoded, b.draw()) // It fails only above 256 pixels.
	return encoded.Bytes()
}

func encodePNG(picture image.Image) []byte {
	var encoded bytes.Buffer
	// Compressing would take more memory than all else that the tray does, and a buffer takes every write.
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, picture)
	return encoded.Bytes()
}

func (b badge) draw() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, iconSize, iconSize))
	switch {
	case b.down:
		fill(picture, grey, disc)
		fill(picture, white, func(x, y float64) bool { return math.Abs(x) < 17 && math.Abs(y) < 4 })
	case b.count > 9:
		fill(picture, amber, disc)
		write(picture, black, 38, "9+")
	case b.count > 0:
		fill(picture, amber, disc)
		write(picture, black, 52, strconv.Itoa(b.count))
	case b.failed:
		fill(picture, red, disc)
		write(picture, white, 52, "!")
	default:
		fill(picture, slate, disc)
		fill(picture, white, figureEight)
	}
	return picture
}

func disc(x, y float64) bool { return math.Hypot(x, y) < iconSize/2-1 }

// figureEight is the belay device of the board's own icon.
func figureEight(x, y float64) bool {
	return math.Abs(math.Hypot(x, y+12)-7) < 2.6 || math.Abs(math.Hypot(x, y-7)-12) < 2.6
}

// fill paints the pixels inside a shape, whose origin is the icon's centre.
func fill(picture *image.RGBA, ink color.RGBA, inside func(x, y float64) bool) {
	const centre = (iconSize - 1) / 2.0
	for y := range iconSize {
		for x := range iconSize {
			if inside(float64(x)-centre, float64(y)-centre) {
				picture.SetRGBA(x, y, ink)
			}
		}
	}
}

func write(picture *image.RGBA, ink color.RGBA, size float64, text string) {
	// Neither call can fail on a font that is compiled in.
	bold, _ := opentype.Parse(gobold.TTF)
	face, _ := opentype.NewFace(bold, &opentype.FaceOptions{Size: size, DPI: 72})
	pen := font.Drawer{Dst: picture, Src: image.NewUniform(ink), Face: face}
	bounds, _ := pen.BoundString(text)
	pen.Dot = fixed.P(iconSize, iconSize).Sub(bounds.Min).Sub(bounds.Max).Div(fixed.I(2))
	pen.DrawString(text)
}
