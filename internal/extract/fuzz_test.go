package extract

import (
	"io/fs"
	"path"
	"strings"
	"testing"
	"unicode"

	"ccassay/internal/testkit/buntest"
)

// FuzzNames takes module names, one a line.
func FuzzNames(f *testing.F) {
	f.Add("a.js\nA.JS\na~2.js\na.js/b\na\na/b")
	f.Add("../../up\n/abs\nC:\\Windows\\x\n..\\..\\up\n.\n\n.git/config\n-rf\nnul.txt\nend. ")
	f.Add("a.b/c\na.b/C\n\x1b[2J\n\xff\n" + strings.Repeat("é/", 200) + strings.Repeat("\xff", 300))
	f.Fuzz(func(t *testing.T, list string) {
		var claimed []string
		buntest.AssertFrugal(t, len(list), 1024, func() {
			names := newNamer()
			for name := range strings.SplitSeq(list, "\n") {
				claimed = append(claimed, names.claim(name))
			}
		})
		files := map[string]bool{}
		for _, name := range claimed {
			if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || strings.ContainsFunc(name, unicode.IsControl) || files[strings.ToLower(name)] {
				t.Fatalf("%q is unsafe, or was given out twice", name)
			}
			files[strings.ToLower(name)] = true
			for part := range strings.SplitSeq(name, "/") {
				if len(part) > 255 || strings.Trim(part, ".") != part || part[0] == '-' {
					t.Fatalf("%q has the part %q", name, part)
				}
			}
		}
		for _, name := range claimed {
			for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
				if files[strings.ToLower(folder)] {
					t.Fatalf("%q is a file and the folder of %q", folder, name)
				}
			}
		}
	})
}
