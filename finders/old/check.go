package old

import (
	"errors"
	"sync"

	"ccassay/finders"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/parallel"
	"ccassay/internal/quote"
)

// Check decides whether a release has one known fault.
type Check struct {
	ID string `json:"check"`
	// The next four are the text of check --explain and of the manual.
	Fault      string `json:"fault"`
	Who        string `json:"who"`
	Cost       string `json:"cost"`
	Workaround string `json:"workaround"`

	// read gives the verdict from source. An error becomes the reason for an unknown one.
	read func(*Inspection, *draft) error
	// traces are the strings that a build without source is searched for.
	traces []string
}

// Checks returns every check, in the order in which they are shown.
func Checks() []Check {
	return []Check{
		suffixDriftCheck(),
		resumePrefixCheck(),
		deferredToolsDeltaCheck(),
		readStateRebuildCheck(),
		cacheTTLDefaultCheck(),
	}
}

// CheckIDs returns the ID of every check.
func CheckIDs() []string {
	var ids []string
	for _, check := range Checks() {
		ids = append(ids, check.ID)
	}
	return ids
}

// SelectChecks returns the checks with those IDs, in the usual order, and all of them for none.
func SelectChecks(ids ...string) ([]Check, error) {
	return selectNamed("check", Checks(), CheckIDs(), ids)
}

// Inspection reads one program for the checks, and keeps what several of them need.
type Inspection struct {
	code      *jsnav.Resolver
	header    func() (billingHeader, error)
	hashing   func() (Hashing, error)
	saving    func() (savingRule, error)
	collector func() (attachmentCollector, error)
}

// Inspect does no work until something is asked. The resolver can be shared with other finders.
func Inspect(code *jsnav.Resolver) *Inspection {
	in := &Inspection{code: code}
	in.header = sync.OnceValues(in.findBillingHeader)
	in.hashing = sync.OnceValues(in.findHashing)
	in.saving = sync.OnceValues(in.findSavingRule)
	in.collector = sync.OnceValues(in.findCollector)
	return in
}

// Findings runs checks. It fails only if the release's file cannot be read any more.
func (in *Inspection) Findings(checks []Check) ([]finders.Finding, error) {
	p := in.code.Program
	findings := make([]finders.Finding, len(checks))
	return findings, parallel.For(len(checks), func(i int) error {
		d := &draft{release: p.Argument}
		d.Finding = finders.Finding{Check: checks[i].ID, Release: p.Version, Platform: p.Platform, Method: finders.Read}
		var err error
		if p.HasSource() {
			err = checks[i].read(in, d)
		} else {
			err = in.readTraces(checks[i].traces, d)
		}
		if errors.Is(err, parallel.ErrFileChanged) {
			return err
		}
		if err != nil {
			d.conclude(finders.Unknown, "Could not tell: "+err.Error()+".")
		}
		findings[i] = d.Finding
		return nil
	})
}

// draft is a finding that a check is filling in.
type draft struct {
	finders.Finding
	release string
}

func (d *draft) conclude(verdict finders.Verdict, reason string) {
	d.Verdict, d.Reason = verdict, reason
}

func (d *draft) add(facts ...finders.Fact) { d.Facts = append(d.Facts, facts...) }

// cite adds a piece of code as evidence, if it was found.
func (d *draft) cite(note string, code jsnav.Node) {
	const longest = 240
	if !code.Found() {
		return
	}
	at := code.Location()
	excerpt := quote.Excerpt(code.Module.Source, code.Start, min(code.End, code.Start+longest), 0)
	if code.End-code.Start > longest {
		excerpt += "…"
	}
	d.Evidence = append(d.Evidence, finders.Evidence{Note: note, Location: at, Excerpt: excerpt, Command: showAt(at, d.release)})
}
