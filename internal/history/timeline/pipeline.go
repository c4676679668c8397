package timeline

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"ccassay/internal/npm"
	"ccassay/internal/parallel"
)

// claimOn is a lock by which runs avoid downloading one release twice. The index is safe without it.
func (f *filler) claimOn(build npm.Build) (*flock.Flock, error) {
	const everyoneReads = 0o755
	return flock.New(filepath.Join(f.at.folder, build.String()+".lock")), os.MkdirAll(f.at.folder, everyoneReads)
}

func (f *filler) waitFor(ctx context.Context, build npm.Build) error {
	const retryAfter = 50 * time.Millisecond
	claim, err := f.claimOn(build)
	if err == nil {
		_, err = claim.TryLockContext(ctx, retryAfter)
	}
	return cmp.Or(err, claim.Close())
}

// pipeline downloads several builds at once, and reads them one at a time, in order. It returns those that another run is at.
func (f *filler) pipeline(ctx context.Context, builds []npm.Build) (others []npm.Build, err error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	turns := make([]chan struct{}, len(builds)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	err = parallel.Limited(downloadsAhead, len(builds), func(i int) error {
		defer close(turns[i+1])
		held, err := f.obtain(ctx, builds[i])
		defer held.giveUp()
		<-turns[i]
		switch {
		case ctx.Err() != nil || err != nil:
			err = cmp.Or(context.Cause(ctx), err)
		case held.claim == nil:
			others = append(others, builds[i])
		default:
			err = f.take(ctx, builds[i], held)
		}
		if err != nil {
			abandon(err)
		}
		return err
	})
	return others, err
}

// holding is what a run has of a release that waits its turn.
type holding struct {
	// claim is nil if another run has it.
	claim *flock.Flock
	// lacks is nil if another run has indexed the release meanwhile.
	lacks   []part
	loan    npm.Loan
	failure error
}

func (h holding) giveUp() {
	if h.loan.Return != nil {
		h.loan.Return()
	}
	if h.claim != nil {
		// A lock that stays is only a file of no bytes.
		_, _ = os.Remove(h.claim.Path()), h.claim.Close()
	}
}

func (f *filler) obtain(ctx context.Context, build npm.Build) (held holding, err error) {
	claim, err := f.claimOn(build)
	if err != nil {
		return held, err
	}
	isOurs, err := claim.TryLock()
	if !isOurs {
		return held, err
	}
	held.claim = claim
	held.lacks, err = f.partsToRead(build)
	if held.lacks != nil {
		held.loan, held.failure = f.Library.Store.Borrow(ctx, build)
	}
	return held, err
}
