package marker

import (
	"errors"
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ccassay/finders"
	"ccassay/finders/query"
)

// countsOf counts markers, of which those between slashes are expressions, as "number basis".
func countsOf(t *testing.T, p *finders.Program, scope Scope, texts ...string) []string {
	t.Helper()
	var markers []query.Pattern
	for _, text := range texts {
		marker := query.Literal(text)
		if strings.HasPrefix(text, "/") && strings.HasSuffix(text, "/") {
			marker = query.Pattern{Text: strings.Trim(text, "/"), IsRegex: true}
		}
		markers = append(markers, marker)
	}
	set, err := NewSet(markers, scope)
	if err != nil {
		t.Fatal(err)
	}
	counts := set.Count(query.New(p)).Counts
	var spelled []string
	for i, count := range counts {
		if (count.Number == nil) == (count.Reason == "") || count.Found() != (count.First != nil) {
			t.Errorf("%s: a count needs a number or a reason, and a hit needs its place: %+v", texts[i], count)
		}
		spelled = append(spelled, count.String()+" "+string(count.Basis))
	}
	return spelled
}

func assertCounts(t *testing.T, p *finders.Program, want map[string]string) {
	t.Helper()
	var markers []string
	for marker := range want {
		markers = append(markers, marker)
	}
	slices.Sort(markers)
	got := map[string]string{}
	for i, count := range countsOf(t, p, ScopeProgram, markers...) {
		got[markers[i]] = count
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func markerAsset(text string, err error) finders.Asset {
	return finders.Asset{Name: "notes.md", Text: func() ([]byte, error) { return []byte(text), err }}
}

func markerSource(sources ...string) *finders.Program {
	p := &finders.Program{Identity: finders.Identity{Layout: finders.Chunks}}
	for _, source := range sources {
		p.Modules = append(p.Modules, finders.Module{Name: "chunk.js", Source: []byte(source)})
	}
	return p
}

func TestMarkersInSource(t *testing.T) {
	p := markerSource(`f("gate_one");f("gate_one_more");spl`, `it;"caf\xE9 \u2014 \uD83D\uDE00";"caf\u00e9"`)
	p.Assets = []finders.Asset{markerAsset("moved text, moved text, gate_one", nil)}
	assertCounts(t, p, map[string]string{
		"gate_one": "2 source", "gate_one_more": "1 source", "split": "0 source", "moved text": "2 assets",
		"café": "2 source", "café — 😀": "1 source", `/gate_\w+/`: "2 source", `/moved \w+/`: "2 assets", "/caf[é]/": "2 source",
	})
}

func TestAMarkerMatchesHoweverALiteralSpellsIt(t *testing.T) {
	p := markerSource("a=`Status \\`pending\\`.`,b=\"Status `pending`.\",c='say \"it\\'s\"',d=\"say \\\"it's\\\"\"", `e="one\ntwo\\n \${x} <\/b> \u2192 Esc \u2192",f="a b"`, "g=`one\r\ntwo`+\"\"\"\"")
	assertCounts(t, p, map[string]string{
		"Status `pending`.": "2 source", "Status \\`pending\\`.": "1 source", `say "it's"`: "2 source", "one\ntwo": "2 source", `two\n`: "1 source", `one\ntwo`: "1 source",
		"${x} </b>": "1 source", "→": "2 source", "Esc →": "1 source", `""`: "3 source", "a\u00a0b": "1 source", "Status 'pending'": "0 source",
		"/Esc|→/": "3 source", `/Esc \u2192/`: "1 source", "/Status `\\w+`/": "2 source", `/say .it's./`: "2 source", `/one\stwo/`: "1 source", "/Esc ←/": "0 source",
	})
}

func TestTextThatATemplateCanGiveIsNeverZero(t *testing.T) {
	const filled, open, joined = "You must Read the file before editing", "Results are kept in /tmp/out until the session ends", "Stop at once. Then ask the user for help"
	source := markerSource("var r=\"Read\",a=`You must ${r} the file before editing.`,b=(p)=>`Results are kept in ${p} until the session ends.`,c=[\"Stop at once.\",\"Then ask the user for help.\"].join(\" \")")
	compiled := tablesOf(true, "You must ", " the file before editing.", "Results are kept in ", " until the session ends.", "Stop at once.", "Then ask the user for help.")
	for basis, p := range map[string]*finders.Program{" source": source, " strings": compiled} {
		want := map[string]string{
			filled: "?" + basis, open: "?" + basis, joined: "?" + basis, "/" + filled + `\./`: "?" + basis,
			"editing before the must Read You file": "0" + basis, "You must never, ever delete any of the file": "0" + basis,
			"Stop at once. Wait a while and only then do something else entirely.": "0" + basis,
		}
		if p == source {
			want[filled], want["/"+filled+`\./`] = "1 source", "1 source"
		}
		assertCounts(t, p, want)
		pieces := (&Set{Markers: []query.Pattern{query.Literal(open)}, Scope: ScopeProgram}).Count(query.New(p)).Counts[0].Pieces
		if len(pieces) != 2 || !strings.Contains(pieces[0].Excerpt, "Results are kept in ") || !strings.Contains(pieces[1].Excerpt, " until the session ends") {
			t.Errorf("pieces in%s: %+v", basis, pieces)
		}
	}
}

func TestAssetsAreDecodedOnlyForMissingMarkers(t *testing.T) {
	p := markerSource("present")
	p.Assets = []finders.Asset{markerAsset("", errors.New("damaged"))}
	assertCounts(t, p, map[string]string{"present": "1 source", "absent": "? source"})
	p.Assets[0].Text = func() ([]byte, error) {
		t.Error("an asset was decoded")
		return nil, nil
	}
	assertCounts(t, p, map[string]string{"present": "1 source"})
}

func TestRawScopes(t *testing.T) {
	p := &finders.Program{File: []byte("key key|key"), Regions: func() []finders.Region {
		return []finders.Region{{Kind: finders.RegionRuntime, End: 7}, {Kind: finders.RegionSource, Start: 7, End: 11}}
	}}
	got := append(countsOf(t, p, ScopeFile, "key"), countsOf(t, p, ScopeRuntime, "key")...)
	if diff := cmp.Diff([]string{"3 file", "2 runtime"}, got); diff != "" {
		t.Error(diff)
	}
}

func markerTables(complete bool) *finders.Program {
	return tablesOf(complete, "alpha", "beta alpha alpha", "alpha", "wide — alpha", "café", "\u6100\u6200\u6300\u6400")
}

func tablesOf(complete bool, texts ...string) *finders.Program {
	var list finders.StringList
	for i, text := range texts {
		encoding := finders.Latin1
		if i == 3 || i == 5 {
			encoding = finders.UTF16
		}
		stored, _ := encoding.Encode(text)
		list.Spans = append(list.Spans, finders.Span{Start: uint32(len(list.Pool)), End: uint32(len(list.Pool) + len(stored)), Encoding: encoding})
		list.Pool = append(list.Pool, stored...)
	}
	tables := &finders.Tables{Format: 6, Complete: complete, Lists: []finders.StringList{list, list}, Arrays: arraysOf("[4,7,20]", "[14,7,20]", `["a b",true]`)}
	return &finders.Program{
		Identity: finders.Identity{Layout: finders.Compiled},
		Tables:   func() (*finders.Tables, error) { return tables, nil },
		Assets:   []finders.Asset{markerAsset("Use process.env.X, if you must.", nil)},
	}
}

func arraysOf(texts ...string) func(...[]byte) iter.Seq[finders.ConstantArray] {
	return func(prefixes ...[]byte) iter.Seq[finders.ConstantArray] {
		var arrays []finders.ConstantArray
		for _, text := range texts {
			if slices.ContainsFunc(prefixes, func(prefix []byte) bool { return strings.HasPrefix(text, string(prefix)) }) {
				arrays = append(arrays, finders.ConstantArray{Text: []byte(text)})
			}
		}
		return slices.Values(arrays)
	}
}

func TestMarkersWithoutSource(t *testing.T) {
	assertCounts(t, markerTables(true), map[string]string{
		"alpha": "3 strings", "café": "1 strings", "— alpha": "1 strings", `/^alpha|^wide/`: "2 strings",
		"alphabeta": "0 strings", // the end of one string and the start of the next
		"abc":       "0 strings", // UTF-16 read one byte out of step
		"[4,7,20]":  "1 strings", "[4, 7, 20]": "1 strings", "['a b', !0]": "1 strings", "[4,7]": "? strings",
		"scope:null": "? strings", "process.env.X": "? strings", "200000": "? strings", "/absent/": "? strings",
		"Sorry, no such `text`.": "0 strings", "/v1/absent": "0 strings", "return a.b": "? strings",
		"X, if you must.": "1 assets",
	})
	assertCounts(t, markerTables(false), map[string]string{"alpha": "3 strings", "absent": "? strings"})
}

func TestUnreadableTablesAreUnknown(t *testing.T) {
	p := markerTables(true)
	p.Tables = func() (*finders.Tables, error) { return nil, errors.New("format 9") }
	assertCounts(t, p, map[string]string{"alpha": "? strings", "/alpha/": "? strings"})
}

func TestParseMarkers(t *testing.T) {
	got, err := Parse("one\r\n\r\n  #two words \r\uFEFFthree")
	if diff := cmp.Diff([]query.Pattern{{Text: "one"}, {Text: "#two words"}, {Text: "three"}}, got, cmpopts.IgnoreUnexported(query.Pattern{})); diff != "" || err != nil {
		t.Error(diff, err)
	}
	for text, cause := range map[string]string{"\n \n": "no marker", "ok\ncaf\uFFFD": "line 2", "o\x00k\x00": "line 1", "\x1b[32mok": "colour codes"} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func FuzzMarkers(f *testing.F) {
	f.Add("alpha\r\n[4, 7, 20]\ncafé\n['a")
	f.Fuzz(func(t *testing.T, file string) {
		markers, _ := Parse(file)
		set, err := NewSet(markers, ScopeProgram)
		if err != nil {
			return
		}
		set.Count(query.New(markerTables(true)))
		counts := set.Count(query.New(markerSource(file))).Counts
		for i, count := range counts {
			if !count.Found() {
				t.Fatalf("%q is not found in the file that it came from", markers[i].Text)
			}
		}
	})
}

func TestManyExpressionsCountAsEachDoesAlone(t *testing.T) {
	// The second string lies across the border of two pieces of a search.
	texts := []string{"alpha_one", "beta_two beta_three", "gamma-delta", "alpha_one again", `say "alpha_q"`}
	source := `f("` + texts[0] + `",` + strings.Repeat(" ", 256<<10-18) + `"` + texts[1] + `","gamma\u2014delta",` + strings.Repeat(" ", 600<<10) + `"alpha_one again","say \"alpha_q\"")`
	var patterns []query.Pattern
	for _, expression := range []string{`alpha_\w+`, `beta_t\w+`, `(beta_two|alpha_one) \w+`, `gamma.delta`, `"alpha_q"`, `absent_\d`, `beta_\d`, `[a-z]{5}_q`, `(?i)ALPHA_one`} {
		patterns = append(patterns, query.Pattern{Text: expression, IsRegex: true})
	}
	for _, program := range []*finders.Program{markerSource(source, "alpha_last"), tablesOf(true, texts...)} {
		count := func(patterns ...query.Pattern) []Count {
			set, err := NewSet(patterns, ScopeProgram)
			if err != nil {
				t.Fatal(err)
			}
			return set.Count(query.New(program)).Counts
		}
		for i, together := range count(patterns...) {
			if alone := count(patterns[i])[0]; !reflect.DeepEqual(alone, together) || together.Found() == (i == 5 || i == 6) {
				t.Errorf("%s: alone %s, together %s", patterns[i].Text, alone, together)
			}
		}
	}
}
