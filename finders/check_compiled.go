package finders

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"ccassay/internal/jsnav"
	"ccassay/internal/program"
)

// readTraces reports which of a check's strings a build without source holds.
// Strings outlive the code that used them, so they never give a verdict.
func (in *Inspection) readTraces(traces []string, d *draft) error {
	tables, err := in.code.Program.Tables()
	if err != nil {
		return fmt.Errorf("the build has no source, and its strings cannot be read: %w", err)
	}
	var present, missing []string
	for _, trace := range traces {
		evidence, ok := findTrace(tables, trace)
		if !ok {
			missing = append(missing, trace)
			continue
		}
		present = append(present, trace)
		evidence.Command = program.Command("show", trace, d.release)
		if isArrayTrace(trace) {
			evidence.Command = program.Command("compare", "-m", evidence.Excerpt, d.release)
		}
		d.Evidence = append(d.Evidence, evidence)
	}
	d.add(program.ListFact("strings_found", present))
	if tables.Complete {
		d.add(program.ListFact("strings_absent", missing))
	} else {
		d.add(program.UnknownFact("strings_absent", "this build does not list every string"))
	}
	return errors.New("the build has no source, and its strings do not show what the code does with them")
}

func isArrayTrace(trace string) bool { return trace[0] == '[' }

// findTrace finds the first string that holds a trace, or the first constant array that starts with it.
func findTrace(tables *program.Tables, trace string) (program.Evidence, bool) {
	const margin = 60
	if isArrayTrace(trace) {
		for array := range tables.Arrays {
			if bytes.HasPrefix(array.Text, []byte(trace)) {
				return program.Evidence{Note: "a constant array", Location: program.Location{Module: "arrays", Offset: array.Index}, Excerpt: string(array.Text)}, true
			}
		}
		return program.Evidence{}, false
	}
	best, shortest := program.Evidence{}, 0
	for _, list := range tables.Lists {
		for _, i := range spansHolding(list, trace) {
			// The shortest is the literal itself rather than documentation that mentions it.
			if text := list.Text(i); shortest == 0 || len(text) < shortest {
				at := bytes.Index(text, []byte(trace))
				shortest = len(text)
				best = program.Evidence{Note: "a string", Location: program.Location{Module: list.Name, Offset: i}, Excerpt: program.Excerpt(text, at, at+len(trace), margin)}
			}
		}
	}
	return best, shortest > 0
}

// spansHolding returns the indexes of the entries that contain an ASCII text.
func spansHolding(list program.StringList, text string) []int {
	wide, _ := program.UTF16.Encode(text)
	narrowHits, wideHits := jsnav.Occurrences(list.Pool, text), jsnav.Occurrences(list.Pool, string(wide))
	var indexes []int
	for i, span := range list.Spans {
		hits := narrowHits
		if span.Encoding == program.UTF16 {
			hits = wideHits
		}
		if next, _ := slices.BinarySearch(hits, int(span.Start)); next < len(hits) && hits[next] < int(span.End) && bytes.Contains(list.Text(i), []byte(text)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
