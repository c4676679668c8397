//go:build !linux

package sandbox

import (
	"context"
	"fmt"
	"runtime"
)

// New always fails, since only Linux has bubblewrap.
func New(context.Context, string) (*Sandbox, error) { return nil, wrongSystem() }

// Run always fails, since only Linux has bubblewrap.
func (*Sandbox) Run(context.Context, Job) (Outcome, error) { return Outcome{}, wrongSystem() }

func wrongSystem() error {
	return fmt.Errorf("%w: bubblewrap needs Linux, and this is %s", ErrUnavailable, runtime.GOOS)
}
