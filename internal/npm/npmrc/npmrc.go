// Package npmrc reads npm's settings as npm does, without running it: which
// registry to ask, and with which token, certificates and proxy.
//
// The layers are the npm_config_ variables and then the project's, the user's,
// the global and the builtin npmrc. The project's is trusted less than npm
// trusts it; project.go says how.
package npmrc

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Inputs is all that the settings depend on, besides files.
type Inputs struct {
	// Scope is that of the packages, such as @name. Its own registry outranks the general one.
	Scope string
	// Flag is the registry that the user passed, which outranks all others.
	Flag string
	// Fallback serves if nothing names a registry and npm is not installed.
	Fallback string
	// Environ is as os.Environ returns it.
	Environ []string
	// Folder is the absolute path of the current folder. If it is empty, no project's file is read.
	Folder string
}

// Settings says how to reach the registry. It holds secrets, so never print it.
type Settings struct {
	// Registry has no user or password, and its path ends with a slash. It is nil if none is known.
	// The path can be a secret too: print only the host.
	Registry *url.URL
	// IsDefault says that neither the flag nor any setting names a registry.
	IsDefault bool
	// ChosenBy is the project's file, if that names another registry than the user's own.
	ChosenBy string
	// Ignored explains which of the project's settings are not followed.
	Ignored []string

	layers layers
	env    environment
	// user is the user and password in the registry's address.
	user *url.Userinfo
	// routedBy is the project's file, if its proxy or certificates are used.
	routedBy string
}

// Load reads the settings. Having no registry is not an error.
func Load(in Inputs) (*Settings, error) {
	env, npm := environment(in.Environ), findInstallation(in.Environ)
	trusted, userFile, err := readTrusted(env, npm)
	if err != nil {
		return nil, err
	}
	s := &Settings{layers: trusted, env: env}
	address, source := in.registry(trusted)
	if address == "" {
		s.IsDefault, address, source = true, cmp.Or(npm.defaultRegistry(), in.Fallback), "npm's defaults"
	}
	if address != "" {
		s.Registry, s.user, err = parseRegistry(address, source)
	}
	if err != nil || in.Folder == "" {
		return s, err
	}
	projectFile := filepath.Join(projectRoot(in.Folder), ".npmrc")
	if isSameFile(projectFile, userFile) {
		return s, nil
	}
	return s, s.admitProject(in, projectFile)
}

// readTrusted reads the layers that are the user's own. Each file can say where the next one is.
func readTrusted(env environment, npm installation) (all layers, userFile string, err error) {
	read := func(path string) layer {
		text, failure := readText(path)
		err = cmp.Or(err, failure)
		return newLayer(path, parse(text), env)
	}
	variables, builtin := newLayer("an npm_config_ variable", env.assignments(), env), read(below(npm.root, "npmrc"))
	userFile = cmp.Or(layers{variables, builtin}.path("userconfig", env), below(env.home(), ".npmrc"))
	user := read(userFile)
	known := layers{variables, user, builtin}
	prefix := cmp.Or(known.path("prefix", env), env.get("PREFIX"), npm.prefix)
	global := read(cmp.Or(known.path("globalconfig", env), below(prefix, "etc/npmrc")))
	return layers{variables, user, global, builtin}, userFile, err
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// registry returns the address that the flag or the layers give, if any.
func (in Inputs) registry(ls layers) (address, source string) {
	if in.Flag != "" {
		return in.Flag, "--registry"
	}
	address, source = ls.find(in.Scope + ":registry")
	if address == "" {
		return ls.find("registry")
	}
	return address, source
}

// parseRegistry gives all the spellings of one address the same form. Its error does not repeat the address, which can hold a password.
func parseRegistry(address, source string) (*url.URL, *url.Userinfo, error) {
	registry, err := url.Parse(address)
	if err != nil || registry.Host == "" || registry.Scheme != "http" && registry.Scheme != "https" {
		return nil, nil, fmt.Errorf("the registry address from %s is not an http or https URL", source)
	}
	user := registry.User
	registry.User, registry.Fragment, registry.Host = nil, "", hostOf(registry)
	return registry.JoinPath("/"), user, nil
}

// hostOf is in lower case, and has a port only if that is not the scheme's own.
func hostOf(address *url.URL) string {
	usualPort := ":443"
	if address.Scheme == "http" {
		usualPort = ":80"
	}
	return strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
}

// IsOwnHost reports whether an address has the scheme, host and port of the registry.
func (s *Settings) IsOwnHost(address *url.URL) bool {
	return address.Scheme == s.Registry.Scheme && hostOf(address) == s.Registry.Host
}

// Fingerprint is a hash, in hexadecimal, of what decides whose bytes arrive. It does not depend on any credential.
func (s *Settings) Fingerprint() string {
	hash := sha256.Sum256([]byte(s.Registry.String() + "\n" + s.routedBy))
	return hex.EncodeToString(hash[:])
}
