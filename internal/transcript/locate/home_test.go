package locate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/internal/testkit/transcripttest"
	"ccassay/internal/testkit/transcripttest/expect"
)

func homeWith(variables map[string]string) Home {
	return NewHome(func(name string) string { return variables[name] })
}

func TestProjectName(t *testing.T) {
	folders := []string{"/srv/demo"}
	for i := range 10 {
		folders = append(folders, fmt.Sprint("very-long-folder-name_", i+1))
	}
	long := strings.Join(folders, "/")
	for cwd, want := range map[string]string{
		"/srv/demo/café 專案.v2😀":        "-srv-demo-caf-----v2--",
		long + "/專案😀":                  strings.NewReplacer("/", "-", "_", "-").Replace(long)[:200] + "-8pn07m",
		"/a/my_app.v2":                 "-a-my-app-v2",
		"/a/项目😀":                       "-a-----",
		"/a/caf\u00e9":                 "-a-caf-",
		"/a/cafe\u0301":                "-a-cafe-",
		`C:\src\app`:                   "C--src-app",
		"/" + strings.Repeat("a", 199): "-" + strings.Repeat("a", 199),
		"/" + strings.Repeat("a", 200): "-" + strings.Repeat("a", 199) + "-b6ymvl",
	} {
		if got := ProjectName(cwd); got != want {
			t.Errorf("%q: got %q, want %q", cwd, got, want)
		}
	}
}

func TestLocate(t *testing.T) {
	config, work := t.TempDir(), expect.Must(filepath.EvalSymlinks(t.TempDir()))
	h := homeWith(map[string]string{"HOME": "/unused", "CLAUDE_CONFIG_DIR": config})
	project := func(name string) string {
		path := filepath.Join(config, "projects", name)
		expect.NoError(os.MkdirAll(path, 0o700))
		return path
	}
	finds := func(h Home, dir, id string, want Location) {
		t.Helper()
		if got := expect.Must(h.Locate(dir, id)); got != want {
			t.Errorf("%s: got %+v, want %+v", dir, got, want)
		}
	}
	finds(h, work, "", Location{Path: filepath.Join(config, "projects", ProjectName(work))})
	link := filepath.Join(t.TempDir(), "link")
	expect.NoError(os.Symlink(work, link))
	finds(h, link, "", Location{project(ProjectName(work)), true})
	finds(h, filepath.Join(work, "cafe\u0301"), "", Location{project(ProjectName(work) + "-caf-"), true})
	finds(homeWith(map[string]string{"CLAUDE_CONFIG_DIR": config, "CLAUDE_CODE_PROJECT_DIR_NAME": "my_name"}), work, "", Location{project("my_name"), true})
	finds(homeWith(map[string]string{"CLAUDE_CONFIG_DIR": config, "CLAUDE_CODE_PROJECT_DIR_NAME": "../x"}), work, "", Location{project(ProjectName(work)), true})

	long := filepath.Join(work, strings.Repeat("x", 200))
	finds(h, long, "", Location{project(ProjectName(long)[:201] + "otherhash"), true})
	file := filepath.Join(project(ProjectName(long)[:201]+"thirdhash"), transcripttest.ID+Extension)
	expect.NoError(os.WriteFile(file, nil, 0o600))
	finds(h, long, transcripttest.ID, Location{file, true})
	_, err := h.Locate(long, "")
	expect.Error(t, err, "2 project folders")

	if got := expect.Must(h.Resolve(transcripttest.ID)); got != file {
		t.Errorf("resolved %s", got)
	}
	expect.NoError(os.WriteFile(filepath.Join(project("copy"), transcripttest.ID+Extension), nil, 0o600))
	_, err = h.Resolve(transcripttest.ID)
	expect.Error(t, err, "2 projects have")
	_, err = homeWith(nil).Locate(work, "")
	expect.Error(t, err, "CLAUDE_CONFIG_DIR")
}

func TestAnonymousNames(t *testing.T) {
	h := homeWith(map[string]string{"USER": "al"})
	for path, want := range map[string]string{
		"/srv/x/main.go":                  "main.go",
		"/srv/x/al.local.json":            "***.local.json",
		"/home/j.doe":                     "***",
		`C:\Users\Mallory\mallory_cv.txt`: "***_cv.txt",
		"/srv/x/notes-of-carol.md":        "notes-of-***.md",
		"/x/projects/-home-dave-app":      "PROJECT",
		"/x/projects/C--Users-dave-app":   "PROJECT",
	} {
		if got := h.Anonymous(path, "/Users/carol/app"); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
