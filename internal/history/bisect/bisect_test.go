package bisect

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/marker"
	"ccassay/finders/query"
)

// bisectOver takes one line of answers for each question: counts, or the verdicts A, C and U.
func bisectOver(t *testing.T, all bool, lines ...string) Result {
	t.Helper()
	return bisectWith(t, Memory{}, all, lines...)
}

func bisectWith(t *testing.T, memory Memory, all bool, lines ...string) Result {
	t.Helper()
	opened := map[int]bool{}
	b := Bisector{All: all, Memory: memory, Sample: func(indexes []int) (samples []Sample, _ error) {
		for _, i := range indexes {
			if opened[i] || !memory.CanOpen(i) {
				t.Errorf("release %d was opened twice, or cannot be", i)
			}
			opened[i] = true
			var sample Sample
			for _, line := range lines {
				text := strings.Fields(line)[i]
				answer := Answer{Version: strconv.Itoa(i), Count: new(parseCount(text))}
				if verdict, ok := map[string]finders.Verdict{"A": finders.Affected, "C": finders.Clear, "U": finders.VerdictUnknown}[text]; ok {
					answer.Count, answer.Finding = nil, &finders.Finding{Verdict: verdict}
				}
				sample.Answers = append(sample.Answers, answer)
			}
			samples = append(samples, sample)
		}
		return samples, nil
	}}
	for i := range strings.Fields(lines[0]) {
		b.Versions = append(b.Versions, strconv.Itoa(i))
	}
	for range lines {
		b.Questions = append(b.Questions, Question{Pattern: &query.Pattern{}})
	}
	result, err := b.Run()
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func summary(result Result) string {
	parts := []string{string(result.Outcome)}
	for _, change := range result.Changes {
		parts = append(parts, change.Before+"-"+change.After)
	}
	return strings.Join(parts, " ")
}

func TestBisectionFindsEveryPositionInLogarithmicSteps(t *testing.T) {
	for n := 2; n <= 40; n++ {
		for first := 1; first < n; first++ {
			line := strings.Repeat("0 ", first) + strings.Repeat("5 ", n-first)
			result := bisectOver(t, false, line, line)
			if want := fmt.Sprintf("fine %[1]d-%[2]d %[1]d-%[2]d", first-1, first); summary(result) != want || len(result.Releases) > 2+bits.Len(uint(n)) {
				t.Fatalf("%s: got %s in %d steps, want %s", line, summary(result), len(result.Releases), want)
			}
		}
	}
}

func TestBisectionOutcomes(t *testing.T) {
	for line, want := range map[string]string{
		"0 0 ? ? ? 0 5 5 5":                   "fine 5-6",
		"0 ? ? ? ? ? 0 ? 5":                   "inconclusive 6-8",
		"0 ? ? ? ? ? ? ? 5":                   "inconclusive 0-8",
		"0 0 5 5 0 0 0":                       "inconclusive",
		"5 5 5 6 7 8 9 10 11":                 "fine 2-3",
		"0 5 6 7 8 9 10":                      "fine 0-1",
		"5 5 1/strings 1/strings 0/strings":   "fine 3-4",
		"5 5 5 0/strings 0/strings 0/strings": "inconclusive 2-3",
		"5 5 5 1/strings 1/strings":           "inconclusive",
		"C A A C":                             "inconclusive",
		"C C":                                 "fine",
		"A A A C C":                           "fine 2-3",
		"C C A A A":                           "affected 1-2",
		"A A A":                               "affected",
		"A A U":                               "inconclusive",
		"U A A":                               "affected",
		"A C C U U U U U U":                   "inconclusive 0-1",
		"C C C U U U U U U":                   "inconclusive",
		"U U U U U":                           "inconclusive",
	} {
		if got := summary(bisectOver(t, false, line)); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestWalkingAllFindsChangesThatWereUndone(t *testing.T) {
	if got, want := summary(bisectOver(t, true, "0 0 5 6 0 0", "C A C C C C")), "affected 1-2 2-3 3-4 0-1 1-2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheIndexSparesReleasesAndShowsWhatWasUndone(t *testing.T) {
	for _, c := range []struct {
		// indexed has a 1 for each release in the index, and cached for each in the cache.
		counts, indexed, cached string
		offline, all            bool
		want                    string
		opened                  int
	}{
		{counts: "0 0 5 5 0 0", indexed: "111111", offline: true, want: "fine 1-2 3-4"},
		{counts: "0 0 5 5 0 0", indexed: "111111", cached: "111111", want: "fine 1-2 3-4", opened: 4},
		{counts: "0 0 0 5 0 0 0", indexed: "0001000", want: "fine 2-3 3-4", opened: 5},
		{counts: "0 0 0 0", indexed: "1111", want: "fine"},
		{counts: "0 0 0 0", indexed: "1101", want: "inconclusive"},
		{counts: "0 0 0 0", indexed: "1101", all: true, want: "fine", opened: 1},
		// The index has no counts, so releases are opened where those are followed.
		{counts: "5 5 6 6", indexed: "1111", want: "fine 1-2", opened: 4},
		{counts: "5 5 5 5", indexed: "1111", want: "fine", opened: 2},
		{counts: "5 5 6 6", indexed: "1111", offline: true, want: "fine"},
		{counts: "0 0 5 6 0", indexed: "11111", all: true, want: "fine 1-2 2-3 3-4", opened: 2},
	} {
		memory := Memory{Markers: []map[int]Answer{{}}, Cached: map[int]bool{}, Offline: c.offline}
		for i, count := range strings.Fields(c.counts) {
			memory.Cached[i] = c.cached != "" && c.cached[i] == '1'
			if c.indexed[i] == '1' {
				memory.Markers[0][i] = Answer{Version: strconv.Itoa(i), Count: new(parseCount(count + "/index")), Indexed: true}
			}
		}
		result := bisectWith(t, memory, c.all, c.counts)
		if summary(result) != c.want || len(result.Releases) != c.opened {
			t.Errorf("%+v: got %s, with %d opened", c, summary(result), len(result.Releases))
		}
	}
}

// parseCount reads "5", "1/strings" or "?".
func parseCount(text string) marker.Count {
	number, basis, named := strings.Cut(text, "/")
	count := marker.Count{Basis: query.BasisSource}
	if named {
		count.Basis = query.Basis(basis)
	}
	if n, err := strconv.Atoi(number); err == nil {
		count.Number = &n
	}
	return count
}
