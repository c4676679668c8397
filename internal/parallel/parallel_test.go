package parallel

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
)

func TestLimitedCallsEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		calls := make([]int, n)
		err := Limited(4, n, func(i int) error { calls[i]++; return nil })
		if err != nil || !slices.Equal(calls, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d jobs: %v, %v", n, calls, err)
		}
	}
}

func TestLimitedStopsAndReturnsTheLowestFailure(t *testing.T) {
	var calls atomic.Int64
	laterFailed := make(chan struct{})
	err := Limited(2, 100, func(i int) error {
		if calls.Add(1); i == 0 {
			<-laterFailed
		} else {
			defer close(laterFailed)
		}
		return fmt.Errorf("job %d", i)
	})
	if fmt.Sprint(err) != "job 0" || calls.Load() != 2 {
		t.Errorf("%v after %d calls", err, calls.Load())
	}
}

func TestDoRunsEveryJobDespiteAFailure(t *testing.T) {
	var calls atomic.Int64
	failure := errors.New("failed")
	err := Do(slices.Repeat([]func() error{func() error { calls.Add(1); return failure }}, 50)...)
	if !errors.Is(err, failure) || calls.Load() != 50 {
		t.Errorf("%v after %d calls", err, calls.Load())
	}
}

func TestGuardHidesNoBug(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a nil pointer passed for a changed file")
		}
	}()
	var missing *error
	_ = Guard(func() error { return *missing })
}
