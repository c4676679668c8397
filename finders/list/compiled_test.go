package list

import (
	"sync"
	"testing"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/testkit/buntest"
)

func FuzzListsOfACompiledImage(f *testing.F) {
	for _, isARM64 := range []bool{false, true} {
		image := buntest.Assistant("9.0.0", isARM64)
		image.ARM64 = isARM64
		f.Add(image.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		image, err := aot.Parse(data)
		if err != nil {
			return
		}
		b := query.New(&finders.Program{Identity: finders.Identity{Layout: finders.Compiled}, Image: data, Tables: sync.OnceValues(image.Tables)})
		for _, kind := range Kinds() {
			listing := kind.List(b)
			for item := range listing.Items {
				Schema(kind.Name, item)
				if item.Definition != nil {
					item.Definition.Excerpt()
				}
			}
			if _, unreadable := b.Code(); unreadable != "" && kind.read != nil && listing.Unknown == "" && !listing.BySpelling {
				t.Errorf("%s are listed as if they were read, though %s", kind.Name, unreadable)
			}
		}
	})
}

func TestARegularExpressionIsNoSentence(t *testing.T) {
	for text, want := range map[string]bool{
		`The server is down: \d{3}|Unable to reach the server|The name is not known|No route to the host`: false,
		"Choose one of a|b|c|d for the mode. The first is the default":                                    true,
		"| the name | what it is for | when to use it |":                                                  true,
	} {
		if got := IsSentence(text); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
