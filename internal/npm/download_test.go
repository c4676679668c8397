package npm

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ccassay/internal/testkit/npmtest"
)

type interceptor = func(w http.ResponseWriter, r *http.Request, number int, tarball []byte) bool

// noise does not compress, so its tarball takes many reads.
func noise(size int) string {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return string(content)
}

func sendHalf(w http.ResponseWriter, tarball []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(tarball)))
	_, _ = w.Write(tarball[:len(tarball)/2])
	_ = http.NewResponseController(w).Flush()
}

func inTwoHalves(between func()) interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ int, tarball []byte) bool {
		sendHalf(w, tarball)
		between()
		_, _ = w.Write(tarball[len(tarball)/2:])
		return true
	}
}

func answer(status int, retryAfter string) func(http.ResponseWriter, *http.Request, []byte) {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

func TestFailingRegistryLeavesNoEntryAndIsRetried(t *testing.T) {
	other := npmtest.Tarball(t, npmtest.Entry{Name: "package/cli.js", Content: "not what was published"})
	for name, c := range map[string]struct {
		fail     func(w http.ResponseWriter, r *http.Request, tarball []byte)
		attempts int
		want     string
	}{
		"429":        {answer(429, "0"), 3, "429 Too Many Requests (gave up after attempt 3)"},
		"503":        {answer(503, ""), 3, "503 Service Unavailable"},
		"403":        {answer(403, ""), 1, "403 Forbidden"},
		"long pause": {answer(429, "86400"), 1, "gave up after attempt 1"},
		"wrong hash": {func(w http.ResponseWriter, _ *http.Request, _ []byte) { _, _ = w.Write(other) }, 3, "does not match the registry's integrity hash"},
		"web page":   {func(w http.ResponseWriter, _ *http.Request, _ []byte) { _, _ = w.Write([]byte("<html>Please sign in")) }, 3, "damaged tarball"},
		"cut":        {func(w http.ResponseWriter, _ *http.Request, tarball []byte) { sendHalf(w, tarball) }, 3, "the transfer broke off"},
	} {
		t.Run(name, func(t *testing.T) {
			registry, script := npmtest.NewRegistry(t), noise(3<<20)
			registry.PublishScript("1.0.0", script)
			// All attempts of the first download fail, and all but the last of the second.
			registry.Intercept = func(w http.ResponseWriter, r *http.Request, number int, tarball []byte) bool {
				if number < 2*c.attempts {
					c.fail(w, r, tarball)
				}
				return number < 2*c.attempts
			}
			s := newStore(registry.URL, t.TempDir())
			_, err := read(t, s, "1.0.0")
			assertFails(t, err, c.want)
			assertFails(t, err, "downloading 1.0.0: ")
			assertHolds(t, s.Cache)
			if _, downloads := registry.Counts(); downloads != c.attempts {
				t.Errorf("%d attempts, want %d", downloads, c.attempts)
			}
			assertReads(t, s, "1.0.0", script)
		})
	}
}

func TestStalledRegistryIsGivenUpOn(t *testing.T) {
	for _, afterHalf := range []bool{false, true} {
		registry := scripts(t, "1.0.0")
		registry.Intercept = func(w http.ResponseWriter, r *http.Request, _ int, tarball []byte) bool {
			if afterHalf {
				sendHalf(w, tarball)
			}
			<-r.Context().Done()
			return true
		}
		s := newStore(registry.URL, t.TempDir())
		if _, err := s.Catalog(t.Context(), Script); err != nil {
			t.Fatal(err)
		}
		s.Patience.Silence = 20 * time.Millisecond
		_, err := read(t, s, "1.0.0")
		assertFails(t, err, "the registry sent nothing for 20ms (gave up after attempt 3)")
		assertHolds(t, s.Cache)
	}
}

func TestCancelLeavesNoEntry(t *testing.T) {
	registry := npmtest.NewRegistry(t)
	registry.PublishScript("1.0.0", noise(5<<20))
	ctx, cancel := context.WithCancel(t.Context())
	registry.Intercept = func(w http.ResponseWriter, r *http.Request, _ int, tarball []byte) bool {
		sendHalf(w, tarball)
		cancel()
		<-r.Context().Done()
		return true
	}
	s := newStore(registry.URL, t.TempDir())
	if _, err := s.Borrow(ctx, Build{Version: "1.0.0"}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	assertHolds(t, s.Cache)
}

func TestNothingIsKeptUnverified(t *testing.T) {
	sound := npmtest.Tarball(t, npmtest.Entry{Name: "package/cli.js", Content: "run();"})
	badChecksum := []byte(string(sound))
	badChecksum[len(sound)-8]++
	registry := npmtest.NewRegistry(t)
	registry.Publish("claude-code", "1.0.0", badChecksum) // its integrity hash is right
	for version, shasum := range map[string]string{"1.0.1": "", "1.0.2": strings.Repeat("0", 40), "1.0.3": fmt.Sprintf("%x", sha1.Sum(sound))} {
		dist := &registry.Publish("claude-code", version, sound).Dist
		dist.Integrity, dist.SHA1 = "", shasum
	}
	s := newStore(registry.URL, t.TempDir())
	for version, want := range map[string]string{"1.0.0": "invalid checksum", "1.0.1": "gives no integrity hash", "1.0.2": "does not match"} {
		_, err := read(t, s, version)
		assertFails(t, err, want)
	}
	assertReads(t, s, "1.0.3", "run();")
	assertHolds(t, s.Cache, "1.0.3@script")
}

func TestOnlyTheUsersRegistryIsAskedForATarball(t *testing.T) {
	upstream, mirror := scripts(t, "1.0.0"), npmtest.NewRegistry(t)
	mirror.PublishScript("1.0.0", "mirrored").Dist.Tarball = upstream.PublishScript("1.0.0", "mirrored").Dist.Tarball
	assertReads(t, newStore(mirror.URL, t.TempDir()), "1.0.0", "mirrored")
	if requests, _ := upstream.Counts(); requests != 0 {
		t.Errorf("%d requests went upstream", requests)
	}
}

func TestTarballOfAnotherVersionIsNotKept(t *testing.T) {
	registry := npmtest.NewRegistry(t)
	registry.Publish("claude-code", "1.0.1", npmtest.Tarball(t, npmtest.Manifest("1.0.0"), npmtest.Entry{Name: "package/cli.js", Content: "run();"}))
	s := newStore(registry.URL, t.TempDir())
	_, err := read(t, s, "1.0.1")
	assertFails(t, err, "downloading 1.0.1: the registry's tarball holds version 1.0.0")
	assertHolds(t, s.Cache)
}

func TestEstimateCountsWhatIsMissingAndDownloadsNothing(t *testing.T) {
	registry, tarball := npmtest.NewRegistry(t), npmtest.Tarball(t, npmtest.Entry{Name: "package/cli.js", Content: "run();"})
	var builds []Build
	for patch := range 40 {
		builds = append(builds, Build{Version: fmt.Sprint("1.0.", patch)})
		registry.Publish("claude-code", builds[patch].Version, tarball)
	}
	s := newStore(registry.URL, t.TempDir())
	assertReads(t, s, "1.0.0", "run();")
	size := func(count int) *int64 { return new(int64(count * len(tarball))) }
	for _, c := range []struct {
		builds []Build
		want   Estimate
	}{
		{builds[:1], Estimate{Bytes: size(0)}},
		{slices.Concat(builds[:4], builds[:4]), Estimate{Missing: 3, Bytes: size(3)}},
		{builds[:33], Estimate{Missing: 32, Bytes: size(32), Sampled: true}},
	} {
		got, err := s.Estimate(t.Context(), c.builds)
		if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
			t.Error(diff, err)
		}
	}
	registry.Guard = func(_ http.ResponseWriter, r *http.Request) bool { return r.Method == http.MethodHead }
	got, err := s.Estimate(t.Context(), builds)
	_, downloads := registry.Counts()
	if got.Missing != 39 || got.Bytes != nil || err != nil || downloads != 1 {
		t.Errorf("with no sizes: %+v, %v, after %d downloads", got, err, downloads)
	}
}
