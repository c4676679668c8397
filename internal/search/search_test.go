package search

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders"
)

func randomText(random *rand.Rand, alphabet []string, length int) []byte {
	var text []byte
	for range length {
		text = append(text, alphabet[random.IntN(len(alphabet))]...)
	}
	return text
}

func TestLiteralsCountAsBytesCountDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 150 {
		alphabet := strings.Split("ab\x00cdefg", "")[:2+round%7]
		length := random.IntN(3000)
		if round%50 == 0 {
			length = 2*pieceSize + 77
		}
		texts := [][]byte{randomText(random, alphabet, length+40), nil, randomText(random, alphabet, 9)}
		needles := make([][]byte, 1+random.IntN(40))
		shortest := 1 + random.IntN(14)
		for i := range needles {
			size := shortest + random.IntN(20)
			needles[i] = texts[0][random.IntN(len(texts[0])-size+1):][:size]
		}
		results := NewLiterals(needles).Search(Corpus{Texts: texts}, 1)
		for i, needle := range needles {
			at := bytes.Index(texts[0], needle)
			want := Result{Count: bytes.Count(texts[0], needle) + bytes.Count(texts[2], needle), Matches: []Match{{Start: at, End: at + len(needle)}}}
			if diff := cmp.Diff(want, results[i]); diff != "" {
				t.Fatalf("round %d, %q:\n%s", round, needle, diff)
			}
		}
	}
}

func TestRunOfOneLetterAcrossWorkers(t *testing.T) {
	text := bytes.Repeat([]byte("a"), 2*batchSize+1)
	results := NewLiterals([][]byte{[]byte("aaa")}).Search(Corpus{Texts: [][]byte{text}}, 0)
	if results[0].Count != len(text)/3 {
		t.Errorf("got %v; want %d", results, len(text)/3)
	}
}

func TestOccurrencesIncludeOverlaps(t *testing.T) {
	got := NewLiterals([][]byte{[]byte("aba"), []byte("bab")}).Occurrences([]byte("ababa"))
	if diff := cmp.Diff([]Occurrence{{0, 0}, {1, 1}, {2, 0}}, got); diff != "" {
		t.Error(diff)
	}
}

var sampleExpressions = []string{
	`abcd\w+`, `\w+abcd`, `"[^"]*abcd[^"]*"`, `abcd.*b`, `.{0,30}?abcd`, `^a`, `b$`, `(?m)^abcd.*$`, `\babcd\b`, `\Bb`,
	`(?i)ABCD.?a`, `(?i)k+`, `[a-c]{3}\d`, `(a\w)=.{0,40}?\1`, `(?<=a{2,}\s*)abcd`, `abcd(?!\s*b)`, `(?<!b.*)abcd`, `é\w`,
	`abcd|cdab|"a`, `(?:abcd)+b`, `(ab|c)+d`, `\G.`, `(a)?(?(1)bcd|cd)`, `[^a]{5}`, `\w\w\w\w\w\w\w`, `a(?=b+(?=c+d))`, `(?s)d.{50}a`,
	`\s+a+\s+`, `(?i)(é)\1`, `a\z`, `\d+(?:ab)*=`,
	`(?i)\w?abcd\s*k`, `(?i)abcdabcdab`, `(?i)kabc+d`, `[ab]{2}[cd]{2,}"`, `(?i)éabc`, `[^a][ab]bc[cd]`, `(?i)a{4}?b`, `\d[a-d]b[^"]`,
}

// assertSameAsWholeText holds the windows to the engine run on all of the text.
func assertSameAsWholeText(t *testing.T, regex *Regex, text []byte) {
	t.Helper()
	var want Result
	matcher := regex.Matcher(time.Now())
	if matcher.each(text, func(start, end int) bool {
		want.add(Match{Start: start, End: end}, KeepAll)
		return true
	}) != "" {
		return
	}
	got, unknown := regex.Search(Corpus{Texts: [][]byte{text}}, KeepAll)
	if diff := cmp.Diff(want, got); unknown == "" && diff != "" {
		t.Fatalf("%s on %q:\n%s", regex.engine, text[:min(len(text), 2000)], diff)
	}
	if first, unknown := matcher.First(text); unknown == "" && (first.End > 0) != (want.Count > 0) {
		t.Fatalf("%s on %q: Matches is %v", regex.engine, text, first)
	}
}

func TestWindowsGiveTheMatchesOfTheWholeText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	alphabet := []string{"a", "b", "c", "d", "abcd", "ABCD", " ", "\n", `"`, "=", "7", "é", "É", "\u212a", "\xff", "😀", strings.Repeat("-", 45), strings.Repeat(" ", 45)}
	for _, expression := range sampleExpressions {
		regex, err := NewRegex(expression)
		if err != nil {
			t.Fatal(err)
		}
		for range 60 {
			assertSameAsWholeText(t, regex, randomText(random, alphabet, random.IntN(300)))
		}
		assertSameAsWholeText(t, regex, randomText(random, alphabet, pieceSize/5))
	}
}

func TestCatastrophicExpressionGivesUp(t *testing.T) {
	regex, err := newRegex(`^(a|aa)+\1$`, 20*time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	_, unknown := regex.Search(Corpus{Texts: [][]byte{[]byte(strings.Repeat("a", 90) + "cb1")}}, 0)
	if unknown != stopped+"it ran for more than 20ms" {
		t.Errorf("got %q", unknown)
	}
}

func TestExpressionThatMatchesNothingnessIsRefused(t *testing.T) {
	if _, err := NewRegex(`a*`); err == nil {
		t.Error("a* was accepted")
	}
}

func FuzzRegexWindows(f *testing.F) {
	padding := strings.Repeat("-", 40)
	for _, expression := range sampleExpressions {
		f.Add(expression, []byte("aab"+padding+`"x abcd é" ab=ab`+padding+"\nabcdb"))
	}
	f.Fuzz(func(t *testing.T, expression string, text []byte) {
		if regex, err := newRegex(expression, 50*time.Millisecond); err == nil {
			assertSameAsWholeText(t, regex, text)
		}
	})
}

func FuzzLiterals(f *testing.F) {
	f.Add([]byte("aba,b,abababab"), []byte("abababababab"))
	f.Fuzz(func(t *testing.T, list, text []byte) {
		needles := slices.DeleteFunc(bytes.Split(list, []byte(",")), func(needle []byte) bool { return len(needle) == 0 })
		results := NewLiterals(needles).Search(Corpus{Texts: [][]byte{text}}, 0)
		for i, needle := range needles {
			if want := bytes.Count(text, needle); results[i].Count != want {
				t.Fatalf("%q: got %d, want %d", needle, results[i].Count, want)
			}
		}
	})
}

func TestSieveKeepsEveryStringThatMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	alphabet := []string{"a", "b", "d", "abcd", "ABCD", " ", `"`, "7", "é", "É", strings.Repeat("-", 90)}
	ruledOut := 0
	for _, expression := range sampleExpressions {
		regex, err := NewRegex(expression)
		if err != nil {
			t.Fatal(err)
		}
		var pool []byte
		var texts [][]byte
		var places []finders.Span
		for len(pool) < pieceSize+pieceSize/8 {
			text, encoding := randomText(random, alphabet, random.IntN(30)), finders.Encoding(random.IntN(3))
			stored, _ := encoding.Encode(string(text))
			places = append(places, finders.Span{Start: uint32(len(pool)), End: uint32(len(pool) + len(stored)), Encoding: encoding})
			texts, pool = append(texts, text), append(pool, stored...)
		}
		sieve := regex.Sieve(pool)
		for i, place := range places {
			if sieve.MayMatch(place) {
				continue
			}
			ruledOut++
			if matches, _ := regex.engine.MatchString(string(texts[i])); matches {
				t.Fatalf("%s matches %q, which the sieve ruled out", expression, texts[i])
			}
		}
	}
	if ruledOut == 0 {
		t.Error("no sieve ruled anything out")
	}
}

func TestSyntaxOfGrepIsUnderstoodOrRefused(t *testing.T) {
	text := [][]byte{[]byte("tengu_a1 tengu_B [:x] <a>")}
	for expression, want := range map[string]int{
		`tengu_[[:alnum:]_]+`: 2, `_[^[:upper:]]`: 1, `[][:digit:]]`: 2, `\[:x]`: 1, `[\<]a`: 1,
		`[:alnum:]`: -1, `[[:^alpha:]]`: -1, `[[:letter:]]`: -1, `\<tengu`: -1,
	} {
		got := -1
		if regex, err := NewRegex(expression); err == nil {
			result, _ := regex.Search(Corpus{Texts: text}, 0)
			got = result.Count
		}
		if got != want {
			t.Errorf("%s: got %d, want %d, where -1 is a refusal", expression, got, want)
		}
	}
}
