package finders

// Verdict is a check's answer.
type Verdict string

// The verdicts. Unknown is never a guess at one of the other two.
const (
	Affected Verdict = "affected"
	Clear    Verdict = "clear"
	Unknown  Verdict = "unknown"
)

// Method says how a finding was reached.
type Method string

// The methods.
const (
	Read     Method = "read"     // from the release's bytes
	Observed Method = "observed" // by running the release in the sandbox
)

// The IDs of the checks, shared by the code that reads a release and the code that runs one.
const (
	CheckSuffixDrift        = "suffix-drift"
	CheckResumePrefix       = "resume-prefix"
	CheckDeferredToolsDelta = "deferred-tools-delta"
	CheckReadStateRebuild   = "read-state-rebuild"
	CheckCacheTTLDefault    = "cache-ttl-default"
)

// Finding is one check's answer for one release. It holds no reference to the release's bytes.
type Finding struct {
	Check string `json:"check"`
	// Release is the release's version.
	Release  string         `json:"release"`
	Platform string         `json:"platform"`
	Verdict  Verdict        `json:"verdict"`
	Method   Method         `json:"method"`
	Reason   string         `json:"reason"`
	Facts    Facts          `json:"facts"`
	Evidence List[Evidence] `json:"evidence"`
}

// Location is a place in a release.
type Location struct {
	// Module names a module, an asset, or one of a compiled build's lists.
	Module string `json:"module"`
	// Offset counts bytes from the start of a module or asset, and entries in a list.
	Offset int `json:"offset"`
}

// Evidence lets a reader confirm a finding.
type Evidence struct {
	// Note says what the excerpt shows.
	Note string `json:"note"`
	Location
	Excerpt string `json:"excerpt"`
	// Command shows the evidence again.
	Command string `json:"command"`
}
