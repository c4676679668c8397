package old

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/quote"
	"ccassay/internal/search"
)

// readTraces reports which of a check's strings a build without source holds.
// Strings outlive the code that used them, so they never give a verdict.
func (in *Inspection) readTraces(traces []string, d *draft) error {
	tables, err := tablesOf(in.code.Program)
	if err != nil {
		return err
	}
	var present, missing []string
	for _, trace := range traces {
		evidence, ok, err := findTrace(tables, trace)
		if err != nil {
			return err
		}
		if !ok {
			missing = append(missing, trace)
			continue
		}
		present = append(present, trace)
		evidence.Command = quote.Command("show", trace, d.release)
		if isArrayTrace(trace) {
			evidence.Command = quote.Command("compare", "-m", evidence.Excerpt, d.release)
		}
		d.Evidence = append(d.Evidence, evidence)
	}
	d.add(finders.ListFact("strings_found", present))
	if tables.Complete {
		d.add(finders.ListFact("strings_absent", missing))
	} else {
		d.add(finders.UnknownFact("strings_absent", "this build does not list every string"))
	}
	return errors.New("the build has no source, and its strings do not show what the code does with them")
}

func isArrayTrace(trace string) bool { return trace[0] == '[' }

// findTrace finds the shortest string that holds a trace, or the first constant array that starts with it.
func findTrace(tables *finders.Tables, trace string) (evidence finders.Evidence, found bool, err error) {
	const margin = 60
	if isArrayTrace(trace) {
		for array := range tables.Arrays([]byte(trace)) {
			return finders.Evidence{Note: "a constant array", Location: finders.Location{Module: arraysList, Offset: array.Index}, Excerpt: string(array.Text)}, true, nil
		}
		return evidence, false, nil
	}
	entries, err := entriesHolding(tables, trace)
	if len(entries) == 0 {
		return evidence, false, err
	}
	// The shortest is the literal itself rather than documentation that mentions it.
	best := slices.MinFunc(entries, func(a, b finders.Entry) int { return len(a.Text) - len(b.Text) })
	at := strings.Index(best.Text, trace)
	return finders.Evidence{Note: "a string", Location: entryLocation(best), Excerpt: quote.Excerpt([]byte(best.Text), at, at+len(trace), margin)}, true, nil
}

// entriesHolding returns the entries of every list that contain a text.
func entriesHolding(tables *finders.Tables, text string) ([]finders.Entry, error) {
	literals := search.NewLiterals(finders.StoredSpellings(text))
	var pool poolOccurrences
	var entries []finders.Entry
	for _, list := range tables.Lists {
		if err := pool.search(literals, list.Pool); err != nil {
			return nil, err
		}
		for i, span := range list.Spans {
			if len(pool.near(span)) == 0 {
				continue
			}
			if held := borrowed(list.Text(i)); strings.Contains(held, text) {
				entries = append(entries, finders.Entry{List: list.Name, Index: i, Text: held})
			}
		}
	}
	return entries, nil
}

// tablesOf returns the tables of a build without source.
func tablesOf(p *finders.Program) (*finders.Tables, error) {
	tables, err := p.Tables()
	if err != nil {
		return nil, fmt.Errorf("the build has no source, and its strings cannot be read: %w", err)
	}
	return tables, nil
}
