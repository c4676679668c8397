package bunbundle

import (
	"bytes"
	"regexp"
	"sync"
)

var versionBanner = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Bun v(\d[\w.+-]*) \(([0-9a-f]+)\)`) })

// RuntimeVersion finds Bun's version and short revision in the bytes before the
// payload. Both are empty if the runtime has no banner.
func RuntimeVersion(runtime []byte) (version, revision string) {
	const longestBanner = 80
	for {
		at := bytes.Index(runtime, []byte("Bun v"))
		if at < 0 {
			return "", ""
		}
		if match := versionBanner().FindSubmatch(runtime[at:min(at+longestBanner, len(runtime))]); match != nil {
			return string(match[1]), string(match[2])
		}
		runtime = runtime[at+1:]
	}
}
