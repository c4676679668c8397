package npm

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ccassay/internal/testkit/buntest"
)

func TestRegistryPrecedence(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for npm is a shell script")
	}
	npm := buntest.WriteFile(t, t.TempDir(), "npm", []byte("#!/bin/sh\n[ \"$1 $2 $3\" = 'config get registry' ] && echo http://npm.invalid/\n"))
	folder := filepath.Dir(npm)
	t.Chdir(filepath.Dir(folder))
	for _, c := range []struct{ flag, variable, path, want string }{
		{"http://flag.invalid", "http://variable.invalid", folder, "http://flag.invalid <nil>"},
		{"", "https://variable.invalid/npm/", folder, "https://variable.invalid/npm/ <nil>"},
		{"", "", folder, "http://npm.invalid/ <nil>"},
		{"", "", "", "<nil> no npm registry is known: pass --registry URL, set npm_config_registry, or install npm"},
		{"", "", filepath.Base(folder), "<nil> no npm registry is known"}, // a relative PATH runs nothing
		{"flag.invalid", "", folder, "<nil> the registry address is not an http or https URL"},
		{"file:///packages", "", folder, "<nil> the registry address is not an http or https URL"},
	} {
		environment := map[string]string{"npm_config_registry": c.variable, "PATH": c.path}
		address, err := findRegistry(t.Context(), c.flag, func(name string) string { return environment[name] })
		if got := fmt.Sprint(address, err); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestPasswordIsSentAndNeverShown(t *testing.T) {
	registry := scripts(t, "1.0.0")
	registry.Intercept = func(w http.ResponseWriter, r *http.Request, _ int, _ []byte) bool {
		_, password, _ := r.BasicAuth()
		if password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return password != "secret"
	}
	address := strings.Replace(registry.URL, "//", "//user:secret@", 1)
	assertReads(t, newStore(address, t.TempDir()), "1.0.0", "1.0.0")
	registry.Close()
	for _, failing := range []string{address, address + ":port", "ftp" + address} {
		if _, err := read(t, newStore(failing, t.TempDir()), "1.0.0"); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", failing, err)
		}
	}
}

func TestBadListOfVersions(t *testing.T) {
	for want, body := range map[string]string{
		"is not a list of versions":            "<html>Please sign in",
		"the registry lists no version at all": `{"versions":{"../up":{},"1.0":{}}}`,
		"over the limit of 16 MiB":             `{"readme":"` + strings.Repeat("x", maxPackument) + `"}`,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
		_, err := read(t, newStore(server.URL, t.TempDir()), "1.0.0")
		assertFails(t, err, want)
		server.Close()
	}
}
