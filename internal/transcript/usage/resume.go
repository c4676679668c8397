package usage

import "ccassay/internal/transcript/rows"

// exitWatch finds where one process ended and another resumed the conversation.
// No row says so outright, but some are written only as a process exits or resumes.
type exitWatch struct {
	session rows.ID
	// exited is true from the sign of an exit until the next user or assistant row.
	exited bool
	// needsNote is true while that sign could as well be a checkpoint of a running process.
	needsNote bool
	// marksExits is true once the release has shown that it writes cost-state rows, or is recent enough to.
	marksExits bool
	// lastPromptAt and userRowAt are the offsets of the latest rows of those kinds.
	lastPromptAt, userRowAt int64
}

// observe takes every row of a file, and reports whether the row shows a resume.
func (w *exitWatch) observe(r *rows.Row) bool {
	switch r.Kind {
	case rows.CostState:
		w.exited, w.needsNote, w.marksExits = true, false, true
	case rows.APIRequest:
		w.marksExits = true
	case rows.LastPrompt:
		if !w.marksExits && !w.exited && !w.couldBePeriodic(r.Offset) {
			w.exited, w.needsNote = true, r.NamesLeaf
		}
		w.lastPromptAt = r.Offset
	case rows.Other:
		// A process that exits, and one that starts, both write notes of other kinds. A checkpoint stands alone.
		w.needsNote = false
	}
	if !r.Kind.InTree() {
		return false
	}
	isPrompt := r.Kind == rows.User && !r.HasToolResult()
	newSession := r.Session != w.session && r.Session != 0 && w.session != 0
	resumed := r.ResumeHook || newSession || w.exited && !w.needsNote && isPrompt
	w.session = r.Session
	// A compaction writes last-prompt too.
	w.exited = w.exited && r.Kind == rows.Auxiliary && !r.CompactBoundary
	if r.Kind == rows.User {
		w.userRowAt = r.Offset
	}
	return resumed
}

// couldBePeriodic reports whether a last-prompt row may be the one that many
// releases write again after each 32 KiB. Such a row follows the write that
// crossed that distance, so one that comes earlier or much later is not.
func (w *exitWatch) couldBePeriodic(offset int64) bool {
	const period, slack = 32 << 10, 2 << 10
	return offset-w.lastPromptAt >= period-slack && w.userRowAt-w.lastPromptAt <= period+slack
}
