package npmrc

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ccassay/internal/testkit/buntest"
)

// machine is the files of a test, by path, and its variables. ROOT stands for the folder that holds it all.
type machine struct {
	files   map[string]string
	environ []string
	flag    string
}

// The files of a machine.
const (
	user    = "home/.npmrc"
	project = "work/.npmrc"
	global  = "node/etc/npmrc"
)

// npmRoot is where Node's own archive has npm.
func npmRoot() string {
	if runtime.GOOS == "windows" {
		return "node/node_modules/npm/"
	}
	return "node/lib/node_modules/npm/"
}

// load stands in work/src, where work is a project, with an npm whose default registry is default.invalid.
func (m machine) load(t *testing.T) (*Settings, error) {
	t.Helper()
	root := filepath.ToSlash(t.TempDir())
	for _, name := range []string{"work/package.json", "work/src/a.js", "node/node.exe", "node/bin/node", npmRoot() + "bin/npm-cli.js"} {
		buntest.WriteFile(t, root, name, nil)
	}
	buntest.WriteFile(t, root, npmRoot()+"node_modules/npm-registry-fetch/lib/default-opts.js", []byte("registry: 'https://default.invalid/',"))
	_ = os.Symlink("../lib/node_modules/npm/bin/npm-cli.js", root+"/node/bin/npm") // Windows needs none
	for name, content := range m.files {
		buntest.WriteFile(t, root, name, []byte(strings.ReplaceAll(content, "ROOT", root)))
	}
	var environ []string
	for _, variable := range append(m.environ, "HOME=ROOT/home", "PATH=ROOT/node/bin"+string(os.PathListSeparator)+"ROOT/node") {
		environ = append(environ, strings.ReplaceAll(variable, "ROOT", root))
	}
	return Load(Inputs{Scope: "@scope", Flag: m.flag, Fallback: "https://fallback.invalid", Environ: environ, Folder: filepath.Join(root, "work/src")})
}

func (m machine) mustLoad(t *testing.T) *Settings {
	t.Helper()
	s, err := m.load(t)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

type files = map[string]string

func names(host string) string { return "registry=https://" + host + ".invalid\n" }

func mustParse(t *testing.T, address string) *url.URL {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestWhichRegistryWins(t *testing.T) {
	builtin, wins, loses := npmRoot()+"npmrc", names("wins"), names("loses")
	for name, m := range map[string]machine{
		"flag":                {flag: "https://wins.invalid", environ: []string{"npm_config_@scope:" + loses}},
		"variable":            {environ: []string{"Npm_Config_REGISTRY=https://wins.invalid"}, files: files{project: loses}},
		"lower-case variable": {environ: []string{"npm_config_" + wins, "NPM_CONFIG_" + loses}},
		"empty variable":      {environ: []string{"npm_config_registry="}, files: files{user: wins}},
		"project":             {files: files{project: wins, user: loses, "work/src/.npmrc": loses}},
		"workspace":           {files: files{"work/package.json": `{"workspaces":["s*"]}`, "work/src/package.json": "{}", project: wins, "work/src/.npmrc": loses}},
		"no member":           {files: files{"work/package.json": `{"workspaces":{"packages":["**","!src"]}}`, "work/src/package.json": "{}", project: loses, "work/src/.npmrc": wins}},
		"user":                {files: files{user: wins, global: loses}},
		"global":              {files: files{global: wins, builtin: loses}},
		"builtin":             {files: files{builtin: wins}},
		"scope":               {environ: []string{"npm_config_" + loses}, files: files{global: "@scope:" + wins}},
		"other scope":         {files: files{user: wins + "@other:" + loses}},
		"userconfig":          {environ: []string{"NPM_CONFIG_USERCONFIG=~/other"}, files: files{"home/other": wins, user: loses}},
		"prefix":              {files: files{user: "prefix=ROOT/other", "other/etc/npmrc": wins, global: loses}},
		"globalconfig":        {files: files{builtin: "globalconfig=ROOT/other", "other": wins, global: loses}},
		"expansion":           {environ: []string{"NAME=wins"}, files: files{user: names("${NAME}${UNSET?}")}},
		"last line":           {files: files{user: loses + wins + "[section]\n" + loses}},
		"shim": {environ: []string{"PATH=ROOT/manager/shims"}, files: files{
			"manager/shims/npm": "", "manager/versions/1/lib/node_modules/npm/npmrc": wins, "manager/shims/node.exe": "", "manager/shims/node_modules/npm/npmrc": wins,
		}},
	} {
		s := m.mustLoad(t)
		if s.Registry.String() != "https://wins.invalid/" || s.IsDefault {
			t.Errorf("%s: got %s", name, s.Registry)
		}
	}
	for want, m := range map[string]machine{"default.invalid": {}, "fallback.invalid": {environ: []string{"PATH=."}}} {
		s := m.mustLoad(t)
		if s.Registry.Host != want || !s.IsDefault {
			t.Errorf("with no setting: got %s, want %s", s.Registry, want)
		}
	}
}

func TestFileIsReadAsPeopleSaveIt(t *testing.T) {
	const clean = "registry=https://r.invalid/A/\n//r.invalid/A/:_authToken=a=b#c\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, content := range []string{
		clean, wide, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n\r\n"), "; a\n  # b\n" + strings.ReplaceAll(clean, "\n", " ; c\r"),
		"Registry = 'HTTPS://R.invalid:443/A'\n\t//R.INVALID/%41:_authtoken = \"a=b\"",
	} {
		s := machine{files: files{user: content}}.mustLoad(t)
		got, err := s.Authorization(s.Registry)
		if s.Registry.String() != "https://r.invalid/A/" || got != "Bearer a=b" {
			t.Errorf("%q: got %s, %q, %v", content, s.Registry, got, err)
		}
	}
	_, err := machine{files: files{project: strings.Repeat(";", maxFileSize+1)}}.load(t)
	if !strings.Contains(fmt.Sprint(err), "over the limit of 4 MiB") {
		t.Error(err)
	}
}

func TestExpand(t *testing.T) {
	for text, want := range map[string]string{
		"a${A}b${A}": "a1b1", "${B}": "${B}", "${B?}": "", "${A?}": "1", "$A": "$A", "${}": "${}", "${A": "${A", "${${A}}": "${1}",
		`\${A}`: "${A}", `\\${A}`: `\1`, `\\\${A}`: `\${A}`, "${NESTED}": "${A}",
	} {
		if got := expand(text, environment{"A=1", "NESTED=${A}"}.lookUp); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestCredentialsGoByHostAndPath(t *testing.T) {
	s := machine{environ: []string{"npm_config_//r.invalid/from_Env/:_authToken=variable"}, files: files{user: `
		registry=https://r.invalid/npm/
		//r.invalid/npm/:_authToken=own
		//r.invalid/npm/deep:_auth=YTpi
		//r.invalid/pair/:username=a
		//r.invalid/pair/:_password="Yg=="
		//r.invalid/half/:username=a
		//other.invalid/:_authToken=other
		_authToken=unscoped`}}.mustLoad(t)
	for address, want := range map[string]string{
		"https://r.invalid/npm/x":           "Bearer own",
		"https://R.invalid:443/npm/deeper":  "Bearer own",
		"https://r.invalid/npm/deep/x":      "Basic YTpi",
		"https://r.invalid/pair/x":          "Basic YTpi",
		"https://r.invalid/from_Env/x":      "Bearer variable",
		"https://r.invalid/half/x":          "Bearer own",
		"https://r.invalid/pair/%2e%2e/npm": "Bearer own",
		"http://r.invalid/npm/x":            "",
		"https://r.invalid:8443/npm/x":      "",
		"https://sub.r.invalid/npm/x":       "",
		"https://other.invalid/x":           "",
	} {
		got, err := s.Authorization(mustParse(t, address))
		if got != want || err != nil {
			t.Errorf("%s gets %q (%v), want %q", address, got, err, want)
		}
	}
}

func TestProxy(t *testing.T) {
	const proxied = "proxy=http://p\n"
	for _, c := range []struct{ lines, variable, address, want string }{
		{proxied + "https-proxy=http://s", "HTTPS_PROXY=http://v", "http://a.b", "http://s"},
		{proxied, "HTTPS_PROXY=http://v", "https://a.b", "http://p"},
		{"proxy=false", "Https_Proxy=v:1", "https://a.b", "http://v:1"},
		{"", "http_proxy=http://v", "http://a.b", "http://v"},
		{"", "http_proxy=http://v", "https://a.b", "<nil>"},
		{proxied + "noproxy=x, .B", "", "https://a.b", "<nil>"},
		{proxied + "noproxy[]=b\nnoproxy[]=x", "", "https://a.b", "<nil>"},
		{proxied + "noproxy=b", "NO_PROXY=*", "https://ab", "http://p"},
		{proxied, "NO_PROXY=*", "https://a.b", "<nil>"},
		{proxied, "no_proxy=a.b:8", "https://a.b:8", "<nil>"},
		{proxied, "no_proxy=192.0.2.0/24", "https://192.0.2.1", "<nil>"},
	} {
		got, err := machine{files: files{user: c.lines}, environ: []string{c.variable}}.mustLoad(t).Proxy(mustParse(t, c.address))
		if fmt.Sprint(got) != c.want || err != nil {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestPublicAddressHoldsNoSecret(t *testing.T) {
	for rest, isPublic := range map[string]bool{
		"r.invalid/": true, "r.invalid:8080/api/v4/projects/123/Packages/npm-virtual/_packaging/": true,
		"me:secret@r.invalid/": false, "token@r.invalid/": false, "r.invalid/?key=secret": false, "r.invalid/aB3dEf9hK/me/": false,
		"r.invalid/auth/0f8fad5b-d9cb-469f-a165-70867728950e/": false, "r.invalid/qwertzuiopasdfghjk/": false,
	} {
		got := machine{flag: "https://" + rest}.mustLoad(t).PublicAddress()
		if isPublic && got != "https://"+rest || !isPublic && got != "" {
			t.Errorf("%s gives %q", rest, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("registry=https://r.invalid/${A}\r\n; note\n//r.invalid/%41/:_authToken='a' # b\nca[]=\"a\\nb\"\n\\\\${A?}\n[section]")
	f.Fuzz(func(t *testing.T, text string) {
		var l layer
		buntest.AssertFrugal(t, len(text), 512, func() { l = newLayer("", parse(text), environment{"A=secret"}) })
		for key, value := range l.values {
			isWritten := slices.ContainsFunc(parse(text), func(a assignment) bool { return hasVariable(a.value) || strings.Contains(a.value, "secret") })
			if strings.Contains(value, "secret") && !isWritten {
				t.Fatalf("%s got a variable that hasVariable does not see", key)
			}
		}
	})
}
