package standin

import "context"

// Progress is how far the current step's own thread has got.
type Progress struct {
	// Expected is set if the step has such a thread, and Asked once a request has had its cue.
	Expected, Asked bool
	// OffScript is set once a call has failed that the scenario relies on.
	OffScript bool
	// Scripted is set once every reply that the scenario states for the step and its agents has gone out.
	Scripted bool
	// ClosedBy is the serial of the request whose reply ended the turn, or 0.
	ClosedBy int
}

// Await reports whether a step's progress met a condition before the context ended.
func (s *Server) Await(ctx context.Context, step int, holds func(Progress) bool) bool {
	return s.await(ctx, func() bool {
		progress := Progress{OffScript: s.run.isOffScript, Scripted: true}
		for _, t := range s.run.threads {
			if t.step != step {
				continue
			}
			progress.Scripted = progress.Scripted && t.sent >= t.scripted
			if t.isMain {
				progress.Expected, progress.Asked = true, t.asked
			}
			if t.isMain && t.sent == len(t.replies) {
				progress.ClosedBy = t.closedBy
			}
		}
		return holds(progress)
	})
}

// Progress returns a step's progress now.
func (s *Server) Progress(step int) (now Progress) {
	s.Await(context.Background(), step, func(p Progress) bool {
		now = p
		return true
	})
	return now
}
