// Package probe runs a release in a sandbox, against a stand-in for the
// Messages API, to see what its bytes cannot show. No other code runs a release.
package probe

import (
	"context"
	"time"

	"ccassay/internal/probe/sandbox"
)

// DefaultDeadline limits one run of a release.
const DefaultDeadline = time.Minute

// Prober runs releases. It can run several at once.
type Prober struct {
	sandbox *sandbox.Sandbox
	getenv  func(string) string
}

// New fails within milliseconds, saying why, if no sandbox works here. It reads
// PATH and HOME to find bubblewrap and Node; a release sees neither.
func New(ctx context.Context, getenv func(string) string) (*Prober, error) {
	box, err := sandbox.New(ctx, getenv("PATH"))
	if err != nil {
		return nil, err
	}
	return &Prober{sandbox: box, getenv: getenv}, nil
}
