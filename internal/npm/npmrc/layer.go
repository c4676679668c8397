package npmrc

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize is far above any real file of settings, or of certificates.
const maxFileSize = 4 << 20

// environment is a list of NAME=VALUE.
type environment []string

func (e environment) lookUp(name string) (string, bool) {
	return e.find(func(key string) bool { return key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) })
}

func (e environment) get(name string) string {
	value, _ := e.lookUp(name)
	return value
}

// inAnyCase prefers the name as it is given.
func (e environment) inAnyCase(name string) string {
	value, _ := e.find(func(key string) bool { return strings.EqualFold(key, name) })
	return cmp.Or(e.get(name), value)
}

func (e environment) find(matches func(name string) bool) (string, bool) {
	for _, variable := range e {
		name, value, _ := strings.Cut(variable, "=")
		if matches(name) {
			return value, true
		}
	}
	return "", false
}

func (e environment) home() string { return cmp.Or(e.get("HOME"), e.get("USERPROFILE")) }

// assignments returns the npm_config_ variables. Of two spellings of one, the lower-case one comes last, and so wins.
func (e environment) assignments() []assignment {
	const prefix = "npm_config_"
	var lowerCase, others []assignment
	for _, variable := range e {
		name, value, _ := strings.Cut(variable, "=")
		if len(name) <= len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix) || value == "" {
			continue
		}
		key := name[len(prefix):]
		if !isCredential(key) {
			key = key[:1] + strings.ReplaceAll(key[1:], "_", "-")
		}
		if strings.HasPrefix(name, prefix) {
			lowerCase = append(lowerCase, assignment{key, strings.TrimSpace(value)})
		} else {
			others = append(others, assignment{key, strings.TrimSpace(value)})
		}
	}
	return append(others, lowerCase...)
}

// layer is the settings of one file, or of the environment. The values of a list stand on separate lines.
type layer struct {
	// source names the layer in a message.
	source string
	values map[string]string
}

func newLayer(source string, assignments []assignment, env environment) layer {
	lists := make(map[string][]string, len(assignments))
	for _, each := range assignments {
		key, isList := strings.CutSuffix(expand(each.key, env.lookUp), listSuffix)
		key = canonicalKey(key)
		if !isList {
			lists[key] = nil
		}
		lists[key] = append(lists[key], expand(each.value, env.lookUp))
	}
	l := layer{source: source, values: make(map[string]string, len(lists))}
	for key, list := range lists {
		l.values[key] = strings.Join(list, "\n")
	}
	return l
}

// isCredential recognises a key such as //host/path/:_authToken.
func isCredential(key string) bool { return strings.HasPrefix(key, "//") }

// canonicalKey puts a key in lower case, but for the path in a credential's.
func canonicalKey(key string) string {
	start, end := strings.IndexByte(strings.TrimPrefix(key, "//"), '/')+len("//"), strings.LastIndexByte(key, ':')
	if !isCredential(key) || start < len("//") || end < start {
		return strings.ToLower(key)
	}
	path, err := url.PathUnescape(key[start:end])
	if err != nil {
		path = key[start:end]
	}
	return strings.ToLower(key[:start]) + path + strings.ToLower(key[end:])
}

// layers has the one that wins first.
type layers []layer

// find returns a setting and its source. Null and the empty text switch off what a later layer sets.
func (ls layers) find(key string) (value, source string) {
	for _, l := range ls {
		value, isSet := l.values[key]
		if isSet && (value == "null" || value == "undefined") {
			return "", l.source
		}
		if isSet {
			return value, l.source
		}
	}
	return "", ""
}

func (ls layers) get(key string) string {
	value, _ := ls.find(key)
	return value
}

// path returns a setting that names a file, where ~ is the home folder.
func (ls layers) path(key string, env environment) string {
	value := ls.get(key)
	if strings.HasPrefix(filepath.ToSlash(value), "~/") && env.home() != "" {
		return filepath.Join(env.home(), value[len("~/"):])
	}
	return value
}

// readText gives the empty text for what is missing, unreadable or no regular file, as npm passes over those too.
func readText(path string) (string, error) {
	// Opening a named pipe would block, so look first.
	if !isFile(path) {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", nil
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil || len(content) > maxFileSize {
		return "", cmp.Or(err, fmt.Errorf("%s is over the limit of %d MiB", path, maxFileSize>>20))
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return string(text), err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
