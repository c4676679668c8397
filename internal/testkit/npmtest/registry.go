package npmtest

import (
	"crypto/sha512"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Published is one version in a package's list.
type Published struct {
	Dist struct {
		Tarball   string `json:"tarball"`
		Integrity string `json:"integrity,omitempty"`
		SHA1      string `json:"shasum,omitempty"`
	} `json:"dist"`
	Optional   map[string]string `json:"optionalDependencies,omitempty"`
	Deprecated string            `json:"deprecated,omitempty"`
}

type packument struct {
	Tags     map[string]string     `json:"dist-tags"`
	Versions map[string]*Published `json:"versions"`
}

// Registry serves what was published to it. Set it up before the first request.
type Registry struct {
	*httptest.Server
	// Intercept, if set, sees each GET of a tarball, counted from 1, and reports whether it answered.
	Intercept func(w http.ResponseWriter, r *http.Request, number int, tarball []byte) bool
	// Guard, if set, sees every request first, and reports whether it answered.
	Guard func(w http.ResponseWriter, r *http.Request) bool
	// Untagged leaves out the latest tag, as some mirrors do.
	Untagged bool

	t        testing.TB
	packages map[string]*packument
	tarballs map[string][]byte

	mutex               sync.Mutex
	requests, downloads int
}

// NewRegistry starts an empty registry, until the test ends.
func NewRegistry(t testing.TB) *Registry {
	r := newUnstarted(t)
	r.Start()
	return r
}

// NewTLSRegistry is NewRegistry over HTTPS, with a certificate that no system trusts. It asks for the client's.
func NewTLSRegistry(t testing.TB) *Registry {
	r := newUnstarted(t)
	r.TLS, r.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequestClientCert}, log.New(io.Discard, "", 0)
	r.StartTLS()
	return r
}

func newUnstarted(t testing.TB) *Registry {
	r := &Registry{t: t, packages: map[string]*packument{}, tarballs: map[string][]byte{}}
	r.Server = httptest.NewUnstartedServer(http.HandlerFunc(r.serve))
	t.Cleanup(r.Close)
	return r
}

// Publish adds a version of a package, named without its scope, as the latest.
func (r *Registry) Publish(name, version string, tarball []byte) *Published {
	at := "/@anthropic-ai/" + name + "/-/" + name + "-" + version + ".tgz"
	digest := sha512.Sum512(tarball)
	published := new(Published)
	published.Dist.Tarball, published.Dist.Integrity = r.URL+at, "sha512-"+base64.StdEncoding.EncodeToString(digest[:])
	if r.packages[name] == nil {
		r.packages[name] = &packument{Tags: map[string]string{}, Versions: map[string]*Published{}}
	}
	if !r.Untagged {
		r.packages[name].Tags["latest"] = version
	}
	r.packages[name].Versions[version], r.tarballs[at] = published, tarball
	return published
}

// Tag points a tag of the main package at a version.
func (r *Registry) Tag(tag, version string) { r.packages["claude-code"].Tags[tag] = version }

// Deprecate marks a version of the main package.
func (r *Registry) Deprecate(version, warning string) {
	r.packages["claude-code"].Versions[version].Deprecated = warning
}

// PublishScript adds a version of the main package that holds cli.js.
func (r *Registry) PublishScript(version, script string) *Published {
	return r.Publish("claude-code", version, Tarball(r.t, Manifest(version), Entry{Name: "package/cli.js", Content: script}))
}

// PublishExecutables adds a package for each platform, and the wrapper that depends on them.
func (r *Registry) PublishExecutables(version string, byPlatform map[string]string) {
	wrapper := r.Publish("claude-code", version, Tarball(r.t, Manifest(version), Placeholder))
	wrapper.Optional = map[string]string{}
	for platform, executable := range byPlatform {
		file := Entry{Name: "package/claude", Content: executable}
		if strings.HasPrefix(platform, "win32") {
			file.Name += ".exe"
		}
		r.Publish("claude-code-"+platform, version, Tarball(r.t, file))
		wrapper.Optional["@anthropic-ai/claude-code-"+platform] = version
	}
}

// Counts returns how many requests came, and how many of them were for the bytes of a tarball.
func (r *Registry) Counts() (requests, downloads int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.requests, r.downloads
}

func (r *Registry) serve(w http.ResponseWriter, request *http.Request) {
	tarball, isTarball := r.tarballs[request.URL.Path]
	isDownload := isTarball && request.Method == http.MethodGet
	r.mutex.Lock()
	r.requests++
	if isDownload {
		r.downloads++
	}
	number := r.downloads
	r.mutex.Unlock()
	name := path.Base(request.URL.Path)
	switch {
	case r.Guard != nil && r.Guard(w, request):
	case isDownload && r.Intercept != nil && r.Intercept(w, request, number, tarball):
	case isTarball:
		w.Header().Set("Content-Length", strconv.Itoa(len(tarball)))
		_, _ = w.Write(tarball)
	case r.packages[name] != nil && request.RequestURI == "/@anthropic-ai%2f"+name:
		_ = json.NewEncoder(w).Encode(r.packages[name])
	default:
		http.NotFound(w, request)
	}
}
