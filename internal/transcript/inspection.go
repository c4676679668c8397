package transcript

import (
	"ccassay/finders"
	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/readstate"
	"ccassay/internal/transcript/rows"
)

// Inspection is what one conversation, or a folder of them, shows.
type Inspection struct {
	// Releases is empty: a transcript names versions, but holds no release.
	Releases finders.List[finders.Identity] `json:"releases"`
	// Versions are in the order in which they were first met.
	Versions  finders.List[VersionSeen] `json:"versions"`
	Responses int                       `json:"responses"`
	Tokens    Tokens                    `json:"tokens"`
	Causes    finders.List[CauseTotal]  `json:"rebuild_causes"`
	// UnlistedRebuilds counts the cheapest rebuilds, where there are too many to list.
	UnlistedRebuilds int                        `json:"unlisted_cache_rebuilds"`
	Conversations    finders.List[Conversation] `json:"conversations"`
	// FirstPrompt is the text that opens a single conversation as a resume loads
	// it. It is set only if Options.FirstPrompt asks, and is never written out.
	FirstPrompt *string `json:"-"`
}

// Tokens is the usage of some responses, each counted once.
type Tokens struct {
	Input         int64 `json:"input"`
	Output        int64 `json:"output"`
	CacheCreation int64 `json:"cache_creation"`
	CacheRead     int64 `json:"cache_read"`
}

func (t *Tokens) add(u rows.Usage) {
	t.Input += int64(u.Input)
	t.Output += int64(u.Output)
	t.CacheCreation += int64(u.CacheWrite)
	t.CacheRead += int64(u.CacheRead)
}

// VersionSeen is what one release of Claude Code did.
type VersionSeen struct {
	Version   string `json:"version"`
	Rows      int    `json:"rows"`
	Responses int    `json:"responses"`
	RebuildTotal
}

// CauseTotal sums the cache rebuilds of one cause.
type CauseTotal struct {
	Cause string `json:"cause"`
	Basis string `json:"basis"`
	RebuildTotal
}

// RebuildTotal sums some cache rebuilds.
type RebuildTotal struct {
	Rebuilds int     `json:"cache_rebuilds"`
	Tokens   int64   `json:"tokens_rewritten"`
	Cost     float64 `json:"cost"`
}

func (t *RebuildTotal) add(rebuild CacheRebuild) {
	t.Rebuilds++
	t.Tokens += rebuild.Tokens
	t.Cost = hundredths(t.Cost + rebuild.Cost)
}

// Conversation is one file. A response that several files hold belongs to the first by path.
type Conversation struct {
	Name       string                              `json:"name"`
	Rows       int                                 `json:"rows"`
	Responses  int                                 `json:"responses"`
	Tokens     Tokens                              `json:"tokens"`
	Reinjected finders.List[readstate.Reinjection] `json:"reinjected"`
	Rebuilds   finders.List[CacheRebuild]          `json:"cache_rebuilds"`
	// Placeholders counts cch=00000 in the text of messages.
	Placeholders Occurrences                    `json:"cch_placeholders"`
	BrokenLinks  finders.List[chain.BrokenLink] `json:"broken_links"`
	Unreadable   Occurrences                    `json:"unreadable_lines"`
}

// Occurrences counts something, and gives the line of the first.
type Occurrences struct {
	Count     int `json:"count"`
	FirstLine int `json:"first_line,omitzero"`
}
