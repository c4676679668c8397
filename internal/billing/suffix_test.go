package billing

import "testing"

// Each value was sent by that release, except the last two, which were published with their picked characters.
func TestKnownRecipeGivesWhatReleasesSend(t *testing.T) {
	for _, c := range []struct{ version, text, suffix string }{
		{"2.1.113", "hi", "9c8"},
		{"2.1.113", "abcd😀😀 halves join to one pair", "eaf"},
		{"2.1.113", "請幫我分析這個專案的快取為什麼在恢復對話之後就全部失效了呢", "866"},
		{"2.1.113", "    leading spaces are here to be tested", "58c"},
		{"2.1.113", "line\none\n\ttwo and a bit more text", "cfc"},
		{"2.1.97", "abc😀de你好 short", "8fd"},
		{"2.1.97", "Please explain the build system of this repo", "86f"},
		{"2.1.84", "....t..-............n", "360"},
		{"2.1.84", "....s..e............t", "153"},
	} {
		if got := Known().Value(c.version, c.text); got != c.version+"."+c.suffix {
			t.Errorf("%q gives %s, want %s", c.text, got, c.suffix)
		}
	}
}

func TestPickCountsUTF16Units(t *testing.T) {
	for text, want := range map[string]string{"": "000", "abcde": "e00", "abcd😀😀": "😀0", "abc😀de你": "\uFFFD你0"} {
		if got := Known().Pick(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestRecipeFromAReleaseCanBeOutOfRange(t *testing.T) {
	for length, digits := range map[int]int{-1: 0, 1000: 64} {
		if got := (Recipe{Indices: []int{-1}, Length: length}).Value("1.0.0", "text"); len(got) != len("1.0.0.")+digits {
			t.Errorf("length %d gives %s", length, got)
		}
	}
}
