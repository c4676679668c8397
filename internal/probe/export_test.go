package probe

import (
	"context"
	"time"

	"ccassay/finders"
)

// PlayByClock probes by the given clock, and also returns how many times the release ran.
func (s *Session) PlayByClock(ctx context.Context, now func() time.Time) (Result, int, error) {
	played, err := playWithinOneDay(ctx, s, now)
	return played.judge(finders.Identity{}), s.runs, err
}
