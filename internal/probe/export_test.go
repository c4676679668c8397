package probe

import (
	"context"
	"time"
)

// PlayByClock plays by the given clock, and returns the failure, if any, and how many times the release ran.
func (s *Session) PlayByClock(ctx context.Context, now func() time.Time) (string, int, error) {
	played, err := playWithinOneDay(ctx, s, now)
	return played.failure, s.runs, err
}
