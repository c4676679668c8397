package bunbundle

import (
	"errors"
	"fmt"

	"ccassay/bunbundle/aot"
)

// IsCompiled reports whether the program was compiled ahead of time.
func (b *Bundle) IsCompiled() bool { return b.Flags&(1<<bitImage) != 0 }

// Image opens the machine code and tables of a program that was compiled ahead of time.
func (b *Bundle) Image() (*aot.Image, error) {
	if !b.IsCompiled() {
		return nil, errors.New("the build holds neither source nor a compiled image of a known kind")
	}
	at := b.records().image
	if !at.inside(b.data) {
		return nil, fmt.Errorf("%w: it runs past the end of the payload", aot.ErrImage)
	}
	return aot.Parse(at.slice(b.data))
}
