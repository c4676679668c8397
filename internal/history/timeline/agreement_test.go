package timeline

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/history/index"
	"ccassay/internal/history/texts"
	"ccassay/internal/library"
	"ccassay/internal/npm"
	"ccassay/internal/search"
	"ccassay/internal/testkit/buntest"
)

func sentence(random *rand.Rand, count int) string {
	vocabulary := strings.Fields(`the file before editing you must read it's "quoted" ` + "`code`" + ` café — conversation never, (always) tool. in of new C:\dir`)
	words := make([]string, count)
	for i := range words {
		words[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(words, " ")
}

// publishProse publishes a script, a bundle and a compiled build, each with some of the same
// templates and lines. It returns texts to cut markers from: what they say, and their source.
func publishProse(w *world, random *rand.Rand) (said []string) {
	const templates, lines = 30, 400
	var pieces [][2]string
	var guide []string
	for range templates {
		pieces = append(pieces, [2]string{sentence(random, 8) + " ", " " + sentence(random, 8)})
		said = append(said, strings.Join(pieces[len(pieces)-1][:], "Read"))
	}
	for i := range lines {
		guide = append(guide, sentence(random, 6)+[]string{" ", " {{NAME}} "}[min(i%9, 1)^1]+sentence(random, 6))
	}
	said = append(said, strings.ReplaceAll(strings.Join(guide, "\n"), "{{NAME}}", "Ada"))
	for i := range 3 {
		var image buntest.Image
		code := ""
		for _, piece := range pieces[i*5:][:templates-10] {
			inTemplate := strings.NewReplacer("`", "\\`", `\`, `\\`, "é", `\xE9`, "—", `\u2014`)
			code += fmt.Sprintf("if(o.someFlag-1)throw new Error(%s);say(`%s${tool}%s`);", strconv.QuoteToASCII(piece[0]), inTemplate.Replace(piece[0]), inTemplate.Replace(piece[1]))
			image.Literals = append(image.Literals, piece[:]...)
		}
		version, asset := fmt.Sprintf("1.0.%d", i), buntest.Module{Name: "guide.md", Kind: buntest.Text, Contents: strings.Join(guide[i*40:], "\n")}
		said = append(said, code)
		switch i {
		case 0:
			w.PublishScript(version, buntest.Script(version, code))
		case 1:
			w.PublishExecutables(version, map[string]string{npm.HostPlatform(): string(buntest.Source(version, code, asset).Bytes())})
		default:
			w.PublishExecutables(version, map[string]string{npm.HostPlatform(): string(buntest.Compiled(version, image, asset).Bytes())})
		}
	}
	return said
}

// cutMarker takes some words from a text, and now and then replaces one of a sentence.
func cutMarker(random *rand.Rand, text string) string {
	words := strings.Split(text, " ")
	start := random.IntN(len(words))
	words = words[start:min(len(words), start+1+random.IntN([]int{12, 12, 12, 90}[random.IntN(4)]))]
	if random.IntN(3) == 0 && !strings.HasPrefix(text, "if(") {
		words[random.IntN(len(words))] = "other"
	}
	return strings.Join(words, " ")
}

func TestAGapIsShownOnlyWhereOpeningTheReleaseCountsZero(t *testing.T) {
	w, random := newWorld(t, 0), rand.New(rand.NewPCG(3, 3))
	said := publishProse(w, random)
	var markers []query.Pattern
	for _, text := range []string{"new Error", "someFlag", "o.someFlag", "throw new", " Error", "someFlag-1", "${tool}"} {
		markers = append(markers, query.Literal(text))
	}
	for len(markers) < 600 {
		// The last four texts are the long ones.
		text := said[[]int{random.IntN(len(said)), len(said) - 1 - random.IntN(4)}[random.IntN(2)]]
		if marker := cutMarker(random, text); marker != "" {
			markers = append(markers, query.Literal(marker))
		}
	}
	a := w.archive()
	history, err := a.History(t.Context(), []string{"1.0.0..1.0.2"}, Question{Markers: markers})
	if err != nil || history.Failures != nil {
		t.Fatal(err, history.Failures)
	}
	opened, err := library.Map(t.Context(), a.Library, history.Versions, func(r *release.Release) ([]query.Matches, error) {
		return query.New(&r.Program).Find(markers, 0), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	seen := map[byte]int{}
	for m, marker := range history.Markers {
		for r, state := range []byte(states(marker.Track)) {
			found := opened[r][m]
			seen[state]++
			// Code that quotes a sentence is shown absent where that sentence is, whatever else of it could be put together.
			isCode := strings.Contains(marker.Text, ");")
			if state == 'a' && (found.Found() || !found.Absent() && !isCode) || state == 'p' && found.Absent() {
				t.Errorf("%q in %s: the history says %c, and opening it gives %d %s", marker.Text, history.Versions[r], state, found.Count, found.Unknown)
			}
		}
	}
	if min(seen['p'], seen['a'], seen['u']) < 200 {
		t.Errorf("one state is hardly tested: %v", seen)
	}
}

// A small index has few blocks, and each is read for the sake of some piece. Here each text is alone in its block.
func TestNoTextWithAPieceIsPassedOver(t *testing.T) {
	random, path := rand.New(rand.NewPCG(4, 4)), filepath.Join(t.TempDir(), "index")
	var all texts.Texts
	var said []string
	for i := range 120 {
		joint := []string{"${}", "{{NAME}}", `","`, `\u2014`, `\n`, "}"}[i%6]
		left, right := sentence(random, 4), sentence(random, 4)
		said = append(said, left+" — "+right, left+"Read"+right, left+"—"+right, left+"\n"+right)
		kind := []texts.Kind{texts.Literal, texts.Entry, texts.Asset}[random.IntN(3)]
		all[kind] = append(all[kind], left+joint+right, strconv.Itoa(i)+strings.Repeat(" ", 16<<10))
	}
	if err := (&index.Writer{Path: path}).Add("1.0.0@script", []index.Addition{{Part: textsPart().name, Texts: all[:], Searchable: true}}); err != nil {
		t.Fatal(err)
	}
	err := index.Read(path, func(view *index.View) (err error) {
		for i := 0; i < len(said) && err == nil; i += 3 {
			pattern := []query.Pattern{query.Literal(said[i])}
			narrow, whole := query.NewInquiry(pattern), query.NewInquiry(pattern)
			err = errors.Join(
				shelf{view: view}.scan(narrow, func(b batch) { narrow.Read(b.basis(), b.texts, b.numbers) }),
				shelf{view: view}.scanFor(index.Sought{}, search.NewLiterals(nil), func(b batch) { whole.Read(b.basis(), b.texts, b.numbers) }),
			)
			if got, want := bitmapOf(narrow.Hints(0)), bitmapOf(whole.Hints(0)); !got.Equals(want) {
				t.Errorf("%q has pieces in the texts %v, and the search found %v", said[i], want, got)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestExpressionsAreAbsentOnlyWhereTheyCannotBeCode(t *testing.T) {
	w := newWorld(t, 0)
	w.PublishScript("1.0.0", buntest.Script("1.0.0", `f("gate_one","Rate limit");g(limit,1);`))
	for expression, want := range map[string]string{
		`^gate_\w+$`: "p", `(?i)rate.limit`: "p", `gate_t\w+`: "a", `gate_\w{9}`: "a", `nowhere.*`: "a",
		`limit,\d`: "u", `limit.\d`: "u", `\d{12}`: "u", `limit(?=,)`: "u",
	} {
		pattern, err := query.NewPattern(expression, true)
		if err != nil {
			t.Fatal(err)
		}
		history, err := w.archive().History(t.Context(), []string{"1.0.0"}, Question{Markers: []query.Pattern{pattern}})
		if err != nil || states(history.Markers[0].Track) != want {
			t.Errorf("%s: %+v, want %s: %v", expression, history.Markers, want, err)
		}
	}
}

func TestASentenceWithBackslashesAndASlotIsNoGap(t *testing.T) {
	w := newWorld(t, 0)
	w.PublishScript("1.0.0", buntest.Script("1.0.0", "say(`Never call ${tool} here, and write \\\\\\\\ for a backslash in every such call`);"))
	marker := query.Literal(`Never call Read here, and write \\ for a backslash in every such call`)
	history, err := w.archive().History(t.Context(), []string{"1.0.0"}, Question{Markers: []query.Pattern{marker}})
	if err != nil || states(history.Markers[0].Track) != "u" {
		t.Errorf("%+v: %v", history.Markers, err)
	}
}
