package transcript

import (
	"ccassay/finders"
	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/readstate"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/stuck"
	"ccassay/internal/transcript/usage"
)

// Inspection is what one conversation, or a folder of them, shows.
type Inspection struct {
	// Releases holds the release that will resume the conversations, if one was named.
	Releases finders.List[finders.Identity] `json:"releases"`
	Totals
	// Versions and Models are in the order of their first use.
	Versions finders.List[VersionSeen] `json:"versions"`
	Models   finders.List[ModelSeen]   `json:"models"`
	Shifts   finders.List[Shift]       `json:"shifts"`
	// Causes and UncachedCauses sum the two kinds of cache miss, the costliest cause first.
	Causes         finders.List[CauseTotal] `json:"rebuild_causes"`
	UncachedCauses finders.List[CauseTotal] `json:"uncached_causes"`
	// UnlistedRebuilds and UnlistedProblems count what is left out where there is too much to list.
	UnlistedRebuilds int `json:"unlisted_cache_rebuilds"`
	UnlistedProblems int `json:"unlisted_problems"`
	// Subagents counts the files that were read along with a conversation, and SubagentsLeftOut those that were not.
	Subagents        int                        `json:"subagents"`
	SubagentsLeftOut int                        `json:"subagents_left_out"`
	Conversations    finders.List[Conversation] `json:"conversations"`
	// FirstPrompt is the text that opens a single conversation as a resume loads
	// it. It is set only if Options.FirstPrompt asks, and is never written out.
	FirstPrompt *string `json:"-"`
	// History is set for a single conversation, if Options.HistoryUpTo allows. It is never written out either.
	History *History `json:"-"`
	// Resumed is set where a release was run on the conversation.
	Resumed *Resumed `json:"resumed,omitempty"`
}

// VersionSeen is what one release of Claude Code did.
type VersionSeen struct {
	Version string `json:"version"`
	Rows    int    `json:"rows"`
	Totals
}

// ModelSeen is what one model did.
type ModelSeen struct {
	Model string `json:"model"`
	// InputPrice is in US dollars for a million tokens, and HitPrice a multiple of it. Both are nil if they are not known.
	InputPrice *float64 `json:"usd_per_million_input_tokens"`
	HitPrice   *float64 `json:"hit_price_multiple"`
	Totals
}

// CauseTotal sums the cache misses of one cause.
type CauseTotal struct {
	Cause string `json:"cause"`
	Basis string `json:"basis"`
	Misses
}

// Conversation is one file. A response that several files hold belongs to the first by path.
type Conversation struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
	chain.Reach
	Responses int    `json:"responses"`
	Tokens    Tokens `json:"tokens"`
	// ReadState says whether the release that resumes it has the fault that re-injects files. If not, Reinjected is empty.
	ReadState  finders.Verdict                     `json:"read_state_rebuild"`
	Reinjected finders.List[readstate.Reinjection] `json:"reinjected"`
	Rebuilds   finders.List[usage.Rebuild]         `json:"cache_rebuilds"`
	// Problems are in the order of their lines.
	Problems finders.List[Problem] `json:"problems"`
	// Placeholders counts cch=00000 in the text of messages.
	Placeholders Occurrences                    `json:"cch_placeholders"`
	BrokenLinks  finders.List[chain.BrokenLink] `json:"broken_links"`
	Unreadable   Occurrences                    `json:"unreadable_lines"`
	// Timeline has each response, if Options.Timeline asks.
	Timeline []Point `json:"-"`
}

// KindUncached is the kind of a Problem that is a cache miss. The other kinds are those of package stuck.
const KindUncached = "uncached"

// Problem is a finding at a line. Uncached is nil unless that is its kind.
type Problem struct {
	stuck.Problem
	*usage.Uncached
}

// Point is one response of a conversation, for a chart.
type Point struct {
	Line int32
	rows.Usage
	// Upgrade is the new version, if it differs from that of the response before.
	Upgrade string
	// Cause is that of a cache miss, if there was one.
	Cause string
}

// Occurrences counts something, and gives the line of the first.
type Occurrences struct {
	Count     int `json:"count"`
	FirstLine int `json:"first_line,omitzero"`
}
