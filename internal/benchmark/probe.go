//go:build linux

package main

import (
	"errors"
	"os"
	"runtime"
	"time"

	"github.com/tidwall/gjson"
)

func probeJobs() []job {
	const leastShare = 0.77 // so that the probe takes at most 1.3 times as long
	fresh := words("probe 2.1.358 --fresh")
	return []job{
		{"probe 2.1.358, every scenario", append(fresh, "--format", "json", keepOutput), peer{name: "the release's CPU time over the cores"}, leastShare},
		{"probe 2.1.358, from recordings", words("probe 2.1.358"), peer{"playing again", append([]string{"ccassay"}, fresh...)}, 20},
	}
}

// releaseSeconds is the least time in which any driver could have played what the last probe did.
func releaseSeconds() (float64, error) {
	output, err := os.ReadFile("out")
	spent := time.Duration(gjson.GetBytes(output, "timing.release_cpu_ns").Int())
	if spent == 0 {
		return 0, errors.Join(errors.New("the probe reported no processor time"), err)
	}
	return spent.Seconds() / float64(runtime.GOMAXPROCS(0)), nil
}
