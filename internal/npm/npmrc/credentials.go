package npmrc

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"path"
	"strings"
)

// Authorization returns the header for a request, which is empty for any host but the registry's.
func (s *Settings) Authorization(address *url.URL) (string, error) {
	if !s.IsOwnHost(address) {
		return "", nil
	}
	place := s.placeOf(address)
	get := func(field string) string { return s.layers.get(place + ":" + field) }
	switch {
	case get("_authtoken") != "":
		return "Bearer " + get("_authtoken"), nil
	case get("_auth") != "":
		return "Basic " + get("_auth"), nil
	case get("username") != "" && get("_password") != "":
		password, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(get("_password"), "="))
		if err != nil {
			_, source := s.layers.find(place + ":_password")
			return "", fmt.Errorf("the _password in %s is not base64, or names a variable that is not set", source)
		}
		return basic(get("username"), string(password)), nil
	case s.user != nil:
		password, _ := s.user.Password()
		return basic(s.user.Username(), password), nil
	}
	return "", nil
}

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// placeOf returns the //host/path under which the credentials for an address on the registry's host stand.
// Some registries keep their tarballs outside their own path, so the registry's are the fallback.
func (s *Settings) placeOf(address *url.URL) string {
	return cmp.Or(s.longestPlace(address), s.longestPlace(s.Registry), "//"+s.Registry.Host+"/")
}

func (s *Settings) longestPlace(address *url.URL) string {
	// Cleaning keeps /allowed/../other from passing for a path below /allowed.
	for folder := path.Clean("/" + address.Path); ; folder = path.Dir(folder) {
		place := "//" + hostOf(address) + strings.TrimSuffix(folder, "/")
		for _, spelling := range []string{place + "/", place} {
			if s.hasCredentialsAt(spelling) {
				return spelling
			}
		}
		if folder == "/" {
			return ""
		}
	}
}

func (s *Settings) hasCredentialsAt(place string) bool {
	has := func(field string) bool { return s.layers.get(place+":"+field) != "" }
	return has("_authtoken") || has("_auth") || has("username") && has("_password") || has("certfile") && has("keyfile")
}

// ExplainRefusal says what was sent with a request that the registry refused, without repeating it.
func (s *Settings) ExplainRefusal(address *url.URL) string {
	for _, field := range []string{"_authtoken", "_auth", "_password"} {
		value, source := s.layers.find(s.placeOf(address) + ":" + field)
		if hasVariable(value) {
			return "the credentials in " + source + " name a variable that is not set"
		}
		if value != "" {
			return "it did not accept the credentials in " + source
		}
	}
	if s.user != nil {
		return "it did not accept the user and password in its address"
	}
	return "npm's settings have no //HOST/PATH/:_authToken for it"
}
