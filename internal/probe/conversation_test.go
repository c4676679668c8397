package probe_test

import (
	"testing"
	"time"

	"ccassay/internal/testkit/probetest"
)

func TestAConversationAcrossMidnightIsPlayedAgain(t *testing.T) {
	for step, wantRuns := range map[time.Duration]int{time.Second: 2, time.Minute: 4} {
		clock := time.Date(2030, 1, 1, 23, 58, 30, 0, time.UTC)
		failure, runs, err := probetest.NewSession(t, probetest.Fake(t)).PlayByClock(t.Context(), func() time.Time {
			clock = clock.Add(step)
			return clock
		})
		if err != nil || runs != wantRuns || failure != "" {
			t.Errorf("a clock step of %s: %d runs, %q, %v", step, runs, failure, err)
		}
	}
}
