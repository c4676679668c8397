package npm

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

// configured is a run whose user has these lines in their .npmrc. HOST stands for the registry's.
func configured(t *testing.T, registry *npmtest.Registry, lines string, environ ...string) *Store {
	home := t.TempDir()
	lines = strings.ReplaceAll("registry="+registry.URL+"\n"+lines, "HOST", registry.Listener.Addr().String())
	buntest.WriteFile(t, home, ".npmrc", []byte(lines))
	return newStore("", t.TempDir(), append(environ, "HOME="+home)...)
}

func demand(authorization string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		refuses := r.Header.Get("Authorization") != authorization
		if refuses {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return refuses
	}
}

func TestTokenIsSentAndNeitherShownNorCached(t *testing.T) {
	registry := scripts(t, "1.0.0")
	registry.Guard = demand("Bearer secret")
	s := configured(t, registry, "//HOST/:_authToken=${TOKEN}", "TOKEN=secret")
	assertReads(t, s, "1.0.0", "1.0.0")
	_ = filepath.WalkDir(s.Cache.Folder, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		if strings.Contains(path+string(content), "secret") {
			t.Error(path, " holds the token")
		}
		return nil
	})
	for lines, want := range map[string]string{
		"":                                  "401 Unauthorized: npm's settings have no //HOST/PATH/:_authToken for it",
		"//HOST/other/:_authToken=secret":   "npm's settings have no",
		"//HOST/:_authToken=wrong-secret":   "it did not accept the credentials in ",
		"//HOST/:_authToken=${UNSET}":       "name a variable that is not set",
		`//HOST/:_authToken="secret\nmore"`: "invalid header field value",
		"registry=http://me:secret@HOST":    "it did not accept the user and password in its address",
		"registry=http://HOST/secret/":      "401 Unauthorized",
		"registry=http://me:secret@HOST:x":  "is not an http or https URL",
		"proxy=http://me:secret@HOST:x":     "is not a URL",
	} {
		_, err := read(t, configured(t, registry, lines), "1.0.0")
		assertFails(t, err, want)
		if strings.Contains(fmt.Sprint(err), "secret") {
			t.Error(err)
		}
	}
}

func TestNoCredentialCrossesARedirectOrGoesToAnotherHost(t *testing.T) {
	for _, lines := range []string{"//HOST/:_authToken=secret", "registry=http://me:secret@HOST/"} {
		registry, storage := npmtest.NewRegistry(t), scripts(t, "1.0.0")
		registry.PublishScript("1.0.0", "1.0.0").Dist.Tarball = storage.URL + "/elsewhere.tgz"
		storage.Guard = func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization")+r.Referer() != "" || r.URL.Path == "/elsewhere.tgz" {
				t.Errorf("%s arrived with %v", r.URL, r.Header)
			}
			return false
		}
		registry.Intercept = func(w http.ResponseWriter, r *http.Request, number int, _ []byte) bool {
			if hasCredential := r.Header.Get("Authorization") != ""; hasCredential != (number == 1) {
				t.Errorf("request %d has a credential: %v", number, hasCredential)
			}
			// The first redirect stays on the registry's own host.
			http.Redirect(w, r, []string{"", storage.URL}[number-1]+r.URL.Path, http.StatusFound)
			return true
		}
		assertReads(t, configured(t, registry, lines), "1.0.0", "1.0.0")
	}
}

// writePEM writes the certificate and the key that every test server has.
func writePEM(t *testing.T, server *httptest.Server) (certificate, key string) {
	private, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	write := func(kind string, content []byte) string {
		return filepath.ToSlash(buntest.WriteFile(t, t.TempDir(), "file.pem", pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})))
	}
	return write("CERTIFICATE", server.Certificate().Raw), write("PRIVATE KEY", private)
}

func inline(path string) string {
	content, _ := os.ReadFile(path)
	quoted, _ := json.Marshal(string(content))
	return string(quoted)
}

func TestServerIsVerifiedAsNpmWould(t *testing.T) {
	registry := npmtest.NewTLSRegistry(t)
	registry.PublishScript("1.0.0", "1.0.0")
	certificate, key := writePEM(t, registry.Server)
	for _, lines := range []string{"cafile=" + certificate, "ca=" + inline(certificate), "ca[]=" + inline(certificate) + "\nca[]=other", "strict-ssl=false"} {
		assertReads(t, configured(t, registry, lines), "1.0.0", "1.0.0")
	}
	assertReads(t, configured(t, registry, "", "NODE_EXTRA_CA_CERTS="+certificate), "1.0.0", "1.0.0")
	for lines, want := range map[string]string{"": "name that in NODE_EXTRA_CA_CERTS", "cafile=" + key: "holds no certificate"} {
		_, err := read(t, configured(t, registry, lines), "1.0.0")
		assertFails(t, err, want)
	}
}

func TestClientCertificateGoesOnlyToTheRegistry(t *testing.T) {
	registry, storage := npmtest.NewTLSRegistry(t), npmtest.NewTLSRegistry(t)
	for server, want := range map[*npmtest.Registry]int{registry: 1, storage: 0} {
		server.PublishScript("1.0.0", "1.0.0")
		server.Guard = func(_ http.ResponseWriter, r *http.Request) bool {
			if got := len(r.TLS.PeerCertificates); got != want {
				t.Errorf("%d certificates, want %d", got, want)
			}
			return false
		}
	}
	registry.Intercept = func(w http.ResponseWriter, r *http.Request, _ int, _ []byte) bool {
		http.Redirect(w, r, storage.URL+r.URL.Path, http.StatusFound)
		return true
	}
	certificate, key := writePEM(t, registry.Server)
	for _, lines := range []string{"//HOST/:certfile=" + certificate + "\n//HOST/:keyfile=" + key, "cert=" + inline(certificate) + "\nkey=" + inline(key)} {
		assertReads(t, configured(t, registry, "cafile="+certificate+"\n"+lines), "1.0.0", "1.0.0")
	}
}

func TestRequestsGoThroughTheProxy(t *testing.T) {
	var relayed atomic.Int32
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) { relayed.Add(1) }})
	defer proxy.Close()
	for lines, want := range map[string]int32{"proxy=" + proxy.URL: 2, "proxy=" + proxy.URL + "\nnoproxy=127.0.0.1": 0} {
		assertReads(t, configured(t, scripts(t, "1.0.0"), lines), "1.0.0", "1.0.0")
		if got := relayed.Swap(0); got != want {
			t.Errorf("%q: %d requests were relayed, want %d", lines, got, want)
		}
	}
}
