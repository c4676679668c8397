package jsprint

import (
	"bytes"

	"ccassay/internal/js/jsindex"
)

// hasHTMLComment looks for the <!-- and --> that start a comment in a classic script and are
// operators in a module. No bundler writes them, and moving white space could change their meaning.
// It starts at the line that the part starts in, since the part can lie inside such a comment.
func hasHTMLComment(x *jsindex.Index, part jsindex.Range) bool {
	for at := bytes.LastIndexByte(x.Source[:part.Start], '\n') + 1; ; at++ {
		skipped := bytes.Index(x.Source[at:part.End], []byte("--"))
		if skipped < 0 {
			return false
		}
		at += skipped
		opens, closes := bytes.HasSuffix(x.Source[:at], []byte("<!")), bytes.HasPrefix(x.Source[at:], []byte("-->"))
		if !opens && !closes || !x.InCode(at) {
			continue
		}
		before := x.Previous(at)
		if opens || before.Kind() == jsindex.None || bytes.ContainsAny(x.Source[before.End:at], "\r\n") {
			return true
		}
	}
}
