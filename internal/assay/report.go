package assay

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/marker"
	"ccassay/finders/query"
	"ccassay/internal/billing"
	"ccassay/internal/parallel"
	"ccassay/internal/quote"
	"ccassay/internal/transcript"
)

// Reporter says what goes into a report.
type Reporter struct {
	Examiner
	Markers *marker.Set
	// Transcript can be nil. If it has a FirstPrompt, the drift prediction uses that.
	Transcript *transcript.Inspection
	// Home is the user's folder, which no report may name.
	Home string
	// Named is set where the user chose the checks, and All where every detail is wanted.
	Named, All bool
	// Skipped holds the names that were given to --skip.
	Skipped []string
}

// ReleaseReport is all that a report says of one release.
type ReleaseReport struct {
	check.Report
	Artefact Artefact
	Counted  marker.Column
	Drift    billing.Drift
}

// Read examines one subject.
func (r Reporter) Read(ctx context.Context, subject Subject) (ReleaseReport, error) {
	var report ReleaseReport
	var predictErr, examineErr error
	parallel.All(func() { report.Artefact = subject.artefact() }, func() {
		report.Counted = r.Markers.Count(subject.Build)
		report.Drift, predictErr = r.predict(subject.Build)
		report.Report, examineErr = r.Examine(ctx, subject)
	})
	r.hideFolders(&report.Report)
	return report, cmp.Or(predictErr, examineErr)
}

func (r Reporter) usesOwnPrompt() bool { return r.Transcript != nil && r.Transcript.FirstPrompt != nil }

func (r Reporter) predict(b *query.Build) (billing.Drift, error) {
	if !r.usesOwnPrompt() {
		return billing.Predict(b, billing.SamplePrompt)
	}
	recorded, err := DriftOf(b, r.Transcript)
	return recorded.Drift, err
}

var folderInMessage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[\s"'(=])~?/([^\s"']*/)?`) })

// hideFolders cleans the only texts that come from this machine: what Node and the sandbox said when a run failed.
func (r Reporter) hideFolders(examined *check.Report) {
	if examined.Probe == nil {
		return
	}
	hide := func(message *string) {
		if len(r.Home) > len("/") {
			*message = strings.ReplaceAll(*message, r.Home, "~")
		}
		*message = folderInMessage().ReplaceAllString(*message, "$1…/")
	}
	hide(&examined.Probe.NotRun)
	for _, findings := range [][]finders.Finding{examined.Findings, examined.Probe.Findings} {
		for i := range findings {
			if findings[i].Verdict == finders.VerdictUnknown {
				hide(&findings[i].Reason)
			}
		}
	}
}

// Report is the result of report.
type Report struct {
	// Releases takes the place of the Result's.
	Releases finders.List[Artefact] `json:"releases"`
	check.Result
	Checks     finders.List[check.Check]   `json:"checks"`
	Scope      marker.Scope                `json:"scope"`
	Markers    finders.List[marker.Row]    `json:"markers"`
	Drift      finders.List[billing.Drift] `json:"drift"`
	Transcript *transcript.Inspection      `json:"transcript,omitempty"`
	// Commands reproduce the report and its parts.
	Commands finders.List[string] `json:"commands"`

	// Parts holds the same by release.
	Parts      []ReleaseReport `json:"-"`
	Comparison marker.Table    `json:"-"`
	// OwnPrompt says whether Drift is for the transcript's first prompt or for the sample.
	OwnPrompt bool `json:"-"`
	// All says whether the checks that are clear get their details too.
	All      bool `json:"-"`
	reporter Reporter
}

// Assemble makes a report of one or more releases.
func (r Reporter) Assemble(parts []ReleaseReport) Report {
	report := Report{Checks: []check.Check(r.Checks), Transcript: r.Transcript, Parts: parts, OwnPrompt: r.usesOwnPrompt(), All: r.All || r.Named, reporter: r}
	var examined []check.Report
	var counted []marker.Column
	for _, part := range parts {
		report.Releases, report.Drift = append(report.Releases, part.Artefact), append(report.Drift, part.Drift)
		examined, counted = append(examined, part.Report), append(counted, part.Counted)
	}
	report.Result, report.Comparison = check.Judge(examined, check.Judging{Asked: r.asked()}), marker.Compare(r.Markers, counted)
	report.Scope, report.Markers = report.Comparison.Scope, report.Comparison.Rows
	report.Commands = r.commands(parts)
	return report
}

func (r Reporter) asked() check.Asked { return check.Asked{Checks: r.Checks, Skipped: r.Skipped} }

// Boundaries returns the report of the first and last release, and of those on either side of a changed verdict.
func (r Report) Boundaries() Report {
	var kept []ReleaseReport
	for i, part := range r.Parts {
		if r.ChangesAt(i) || i+1 == len(r.Parts) || r.ChangesAt(i+1) {
			kept = append(kept, part)
		}
	}
	return r.reporter.Assemble(kept)
}

// ChangesAt reports whether a release is the first, or has other verdicts than the one before it.
func (r Report) ChangesAt(i int) bool {
	return i == 0 || !slices.EqualFunc(r.Parts[i-1].Findings, r.Parts[i].Findings, func(a, b finders.Finding) bool { return a.Verdict == b.Verdict })
}

func (r Reporter) commands(parts []ReleaseReport) []string {
	var releases, markers, probing, conversation, prompt []string
	for _, part := range parts {
		releases = append(releases, part.Artefact.Argument)
	}
	if !slices.Equal(r.Markers.Markers, marker.Defaults()) {
		for _, pattern := range r.Markers.Markers {
			markers = append(markers, pattern.Flags()...)
		}
	}
	if r.Markers.Scope != marker.ScopeProgram {
		markers = append(markers, "--scope", string(r.Markers.Scope))
	}
	probing = r.Flags()
	// A folder of recordings is named by the release that it stands for, which must then be run.
	if at := slices.IndexFunc(parts, func(part ReleaseReport) bool { return part.Probe != nil && part.Probe.NotRun == "" }); at >= 0 {
		probing = append([]string{"--probe"}, parts[at].Probe.Configuration.Flags()...)
	}
	probing = slices.Concat(probing, r.baselineFlags(), r.asked().Flags())
	if r.All {
		probing = append(probing, "--all")
	}
	if r.Named {
		for _, id := range r.Checks.IDs() {
			probing = append(probing, "--only", id)
		}
	}
	if r.Transcript != nil {
		conversation = []string{"--transcript", "CONVERSATION"}
	}
	if r.usesOwnPrompt() {
		prompt = conversation
	}
	command := func(name string, arguments ...[]string) string {
		return quote.Command(append([]string{name}, slices.Concat(arguments...)...)...)
	}
	commands := []string{
		command("report", releases, markers, probing, conversation),
		command("check", releases, probing),
		command("compare", releases, markers),
		command("drift", releases[len(releases)-1:], prompt),
	}
	if r.Transcript != nil {
		commands = append(commands, command("transcript", []string{"inspect", "CONVERSATION"}))
	}
	return commands
}
