package billing

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/query"
)

// fixture is the made-up client, with each pair of texts replaced.
func fixture(t *testing.T, edits ...string) *query.Build {
	t.Helper()
	source, err := os.ReadFile("../../testdata/checks/affected.js")
	if err != nil {
		t.Fatal(err)
	}
	modules := []finders.Module{{Name: "cli.js", Source: []byte(strings.NewReplacer(edits...).Replace(string(source)))}}
	return query.New(&finders.Program{Identity: finders.Identity{Version: "9.0.0", Layout: finders.Script}, Modules: modules})
}

func valueOf(picked string) string {
	return fmt.Sprintf("9.0.0.%.2x", sha256.Sum256([]byte("pepper"+picked+"9.0.0")))
}

func spell(result Drift) string {
	values := []string{"?", "?"}
	for i, value := range []*string{result.Fresh, result.Resumed} {
		if value != nil {
			values[i] = *value
		}
	}
	return strings.Join(values, " ")
}

func TestPredict(t *testing.T) {
	for _, c := range []struct {
		want  string
		edits []string
	}{
		{valueOf("yeh") + " " + valueOf("yes"), nil},
		{valueOf("29-") + " " + valueOf("29-"), []string{"stamp(outgoing)", "stamp(history)", `=== "user"`, `=== "user" && !entry.isMeta`}},
		{valueOf("yeh") + " " + valueOf("yeh"), []string{`"note"`, `"skill_listing"`}},
		{"? ?", []string{"[2, 9, 19]", "[2, 9, 500]"}},
		{"? " + valueOf("yes"), []string{`"skill_listing"`, `"weather"`}},
		{"? ?", []string{"sha256", "md5"}},
	} {
		result, err := Predict(fixture(t, c.edits...), "0123456789")
		if got := spell(result); err != nil || got != c.want || (result.Drifts == nil) != strings.Contains(got, "?") {
			t.Errorf("%q: got %s, %v, want %s\n%s", c.edits, got, err, c.want, result.Reason)
		}
	}
}

func body(sent string) string {
	return `{"system":[{"type":"text","text":"` + headerStart + sent + `; cch=1;"}],"messages":[` +
		`{"role":"user","content":"<available-deferred-tools>"},{"role":"assistant","content":"0123456789"},` +
		`{"role":"user","content":[{"type":"image"},{"type":"text","text":"0123456789"}]}]}`
}

func saved(t *testing.T, content string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "request")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestCapturedRequests(t *testing.T) {
	good := body(valueOf("29-"))
	wide, _ := finders.UTF16.Encode("\uFEFF" + good)
	for argument, want := range map[string]string{
		good:                           "messages[2].content[1]",
		saved(t, "\uFEFF"+good+"\r\n"): "messages[2].content[1]",
		saved(t, string(wide)):         "messages[2].content[1]",
		body("9.0.0.zzzz"):             "unknown: no text",
		body("9.0.1.abcd"):             "not sent by 9.0.0",
		"{plain text}":                 "the given text",
		good[:len(good)-1]:             "not valid JSON: line 1: unexpected end",
		saved(t, "{\n// note\n}"):      "line 2: invalid character '/'",
		saved(t, "{}"):                 "no messages array",
		"missing.json":                 "no such file",
		`{"messages":[]}`:              "neither a billing header nor any text",
	} {
		var result Drift
		input, err := ReadInput(argument)
		if err == nil {
			result, err = PredictFrom(fixture(t), input, TextInput(""))
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = result.Conversations[0].Hashed
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", argument, got, want)
		}
	}
}

func FuzzParseRequest(f *testing.F) {
	f.Add([]byte(body("1.0.0.abc")))
	f.Fuzz(func(t *testing.T, content []byte) {
		if input, err := parseRequest(content); (err == nil) != (input.request != nil) {
			t.Errorf("got %v and %v", input, err)
		}
	})
}

func TestAMistypedFileNameIsNotHashedAsText(t *testing.T) {
	for argument, isName := range map[string]bool{
		"captures/fresh.txt": true, "fresh.json": true, "Fresh.TXT": true, `captures\fresh`: true, "/tmp/no/such": true, t.TempDir() + "/first request": true, t.TempDir(): true,
		"hello": false, "Fix src/main.go please": false, "/init": false, "Done.": false, "2.1.84": false,
	} {
		if _, err := ReadInput(argument); (err != nil) != isName {
			t.Errorf("%q: %v", argument, err)
		}
	}
}
