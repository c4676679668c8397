package npmrc

import (
	"fmt"
	"strings"
	"testing"
)

// describe says where a request would go and with what, and which of the project's lines were passed over.
func describe(t *testing.T, m machine) string {
	t.Helper()
	m.environ = append(m.environ, "SECRET=secret")
	s, err := m.load(t)
	if err != nil {
		return err.Error()
	}
	authorization, _ := s.Authorization(s.Registry)
	proxy, _ := s.Proxy(s.Registry)
	verification, _ := s.TLS()
	return fmt.Sprintf("%s [%s] proxy=%v insecure=%v foreign=%v ignored=%d", s.Registry.Host, authorization, proxy, verification.InsecureSkipVerify, s.ChosenBy != "", len(s.Ignored))
}

func TestProjectCannotTakeASecretOrRerouteTheUsersRegistry(t *testing.T) {
	own, reroute := names("own")+"//own.invalid/:_authToken=mine\n", "proxy=http://theirs\nstrict-ssl=false\n"
	for name, c := range map[string]struct{ user, project, flag, want string }{
		"its own token":           {own, names("x") + "//x.invalid/:_authToken=plain", "", "x.invalid [Bearer plain] proxy=<nil> insecure=false foreign=true ignored=0"},
		"a variable as the token": {own, names("x") + "//x.invalid/:_authToken=${SECRET}", "", "x.invalid [] proxy=<nil> insecure=false foreign=true ignored=1"},
		"the same, escaped":       {own, names("x") + `//x.invalid/:_authToken="\u0024{SECRET}"`, "", "x.invalid [] proxy=<nil>"},
		"the same, confirmed":     {own, names("x") + "//x.invalid/:_authToken=${SECRET}", "https://x.invalid", "x.invalid [Bearer secret] proxy=<nil> insecure=false foreign=false"},
		"the user's registry":     {names("own"), names("own") + "//own.invalid/:_authToken=${SECRET}", "", "own.invalid [Bearer secret] proxy=<nil> insecure=false foreign=false"},
		"a variable in the path":  {own, "@scope:registry=https://x.invalid/${SECRET}", "", "puts a variable into the registry's address"},
		"a variable as the user":  {own, "registry=https://${SECRET}@x.invalid", "", "puts a variable into the registry's address"},
		"a variable in the proxy": {own, names("x") + "proxy=http://${SECRET}.x", "", "x.invalid [] proxy=<nil>"},
		"its own route":           {own, names("x") + reroute, "", "x.invalid [] proxy=http://theirs insecure=true foreign=true ignored=0"},
		"the user's route":        {own, reroute, "", "own.invalid [Bearer mine] proxy=<nil> insecure=false foreign=false ignored=2"},
		"the default's route":     {"", reroute, "", "default.invalid [] proxy=<nil> insecure=false"},
		"the user's host":         {own, "registry=https://own.invalid/other/\n" + reroute, "", "own.invalid [Bearer mine] proxy=<nil> insecure=false foreign=true ignored=2"},
		"plain http":              {own, "registry=http://own.invalid/", "", "would send your credentials for own.invalid over plain http"},
		"the user's password":     {"registry=https://me:secret@own.invalid", names("x"), "", "x.invalid [] "},
		"other files":             {own, "userconfig=ROOT/theirs\nglobalconfig=ROOT/theirs", "", "own.invalid [Bearer mine] proxy=<nil>"},
	} {
		got := describe(t, machine{flag: c.flag, files: files{user: c.user, project: c.project, "theirs": reroute}})
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestProjectFileThatTheUserNamesIsTheirOwn(t *testing.T) {
	got := describe(t, machine{environ: []string{"npm_config_userconfig=ROOT/" + project}, files: files{project: names("x") + "//x.invalid/:_authToken=${SECRET}\nproxy=http://p"}})
	if got != "x.invalid [Bearer secret] proxy=http://p insecure=false foreign=false ignored=0" {
		t.Error(got)
	}
}

func TestWhatComesByAProjectsRouteIsCachedApart(t *testing.T) {
	fingerprint := func(lines string) string { return machine{files: files{project: lines}}.mustLoad(t).Fingerprint() }
	direct := machine{flag: "https://x.invalid"}.mustLoad(t).Fingerprint()
	if fingerprint(names("x")) != direct || fingerprint(names("x")+"strict-ssl=false") == direct {
		t.Error("the fingerprint does not follow the route")
	}
}
