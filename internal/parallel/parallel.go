// Package parallel runs work that reads mapped files. A file that shrinks while
// mapped faults on the next read, and only the faulting goroutine can recover,
// so every goroutine that touches a mapping starts here. A fault is raised again
// in the goroutine that asked for the work, and so travels up to the nearest
// Guard without any code on the way having to tell it from an answer.
package parallel

import (
	"cmp"
	"errors"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// ErrFileChanged reports a fault on a mapped file.
var ErrFileChanged = errors.New("the file was cut short or became unreadable while it was being read")

// fault is what the runtime panics with on a bad address.
type fault interface{ Addr() uintptr }

// Guard runs work, and turns a fault on a mapped file into ErrFileChanged.
func Guard(work func() error) (err error) {
	if catch(func() { err = work() }) != nil {
		return ErrFileChanged
	}
	return err
}

func catch(work func()) (caught fault) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case fault:
			caught = cause
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// All runs the jobs at the same time.
func All(jobs ...func()) {
	if len(jobs) == 0 {
		return
	}
	faults := make([]fault, len(jobs))
	var group sync.WaitGroup
	for i := 1; i < len(jobs); i++ {
		group.Go(func() { faults[i] = catch(jobs[i]) })
	}
	faults[0] = catch(jobs[0])
	group.Wait()
	for _, caught := range faults {
		if caught != nil {
			panic(caught)
		}
	}
}

// Do is All for jobs that can fail. It returns the first error in their order.
// Every job runs even if another has failed, since one can wait for another.
func Do(jobs ...func() error) error {
	failures, plain := make([]error, len(jobs)), make([]func(), len(jobs))
	for i, job := range jobs {
		plain[i] = func() { failures[i] = job() }
	}
	All(plain...)
	return cmp.Or(failures...)
}

// Each calls work(0) to work(n-1), on every processor.
func Each(n int, work func(i int)) {
	_ = For(n, func(i int) error {
		work(i)
		return nil
	})
}

// For is Each for work that can fail.
func For(n int, work func(i int) error) error {
	return Limited(runtime.GOMAXPROCS(0), n, work)
}

// Limited calls work(0) to work(n-1), at most workers at once. After a failure
// it starts no more, and it returns the error of the lowest index.
func Limited(workers, n int, work func(i int) error) error {
	var (
		next     atomic.Int64
		mutex    sync.Mutex
		failure  error
		failedAt = n
	)
	drain := func() {
		// However this worker ends, nothing is left for the others to start.
		defer next.Store(int64(n))
		for at := int(next.Add(1)) - 1; at < n; at = int(next.Add(1)) - 1 {
			if err := work(at); err != nil {
				mutex.Lock()
				if at < failedAt {
					failure, failedAt = err, at
				}
				mutex.Unlock()
				return
			}
		}
	}
	drains := make([]func(), min(workers, n))
	for i := range drains {
		drains[i] = drain
	}
	All(drains...)
	return failure
}
