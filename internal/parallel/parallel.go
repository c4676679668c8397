// Package parallel runs work that reads mapped files. A file that shrinks while
// mapped faults on the next read, and only the faulting goroutine can recover,
// so every goroutine that touches a mapping starts here.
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

// Guard runs work, and turns a fault on a mapped file into ErrFileChanged.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrFileChanged
		default:
			panic(cause)
		}
	}()
	return work()
}

// For calls work(0) to work(n-1), on every processor.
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
		at := 0
		err := Guard(func() error {
			for at = int(next.Add(1)) - 1; at < n; at = int(next.Add(1)) - 1 {
				if err := work(at); err != nil {
					return err
				}
			}
			return nil
		})
		if err == nil {
			return
		}
		next.Store(int64(n))
		mutex.Lock()
		defer mutex.Unlock()
		if at < failedAt {
			failure, failedAt = err, at
		}
	}
	var group sync.WaitGroup
	for range min(workers, n) - 1 {
		group.Go(drain)
	}
	drain()
	group.Wait()
	return failure
}

// Do runs the jobs at the same time, and returns the first error in their
// order. Every job runs even if another has failed, since one can wait for another.
func Do(jobs ...func() error) error {
	failures := make([]error, len(jobs))
	_ = Limited(len(jobs), len(jobs), func(i int) error {
		failures[i] = Guard(jobs[i])
		return nil
	})
	return cmp.Or(failures...)
}
