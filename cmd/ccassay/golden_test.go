package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mattn/go-shellwords"
	"github.com/tidwall/gjson"
)

var update = flag.Bool("update", false, "rewrite the golden files with what the commands print now")

// A golden file is a shell session, played in a folder that holds a copy of the fixtures:
//
//	# A comment.
//	$ edit mended.js affected.js 'old text' 'new text'
//	$ ccassay check mended.js --format json | pick outcome
//	| a line of stdout
//	! a line of stderr
//	? exit code 3
//
// golden_setup_test.go has the commands other than ccassay. pick takes a gjson path, and "| after TEXT" drops stdout up to there.
func TestGolden(t *testing.T) {
	files, err := filepath.Glob("testdata/golden/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			file, err := filepath.Abs(file)
			must(t, err)
			want, err := os.ReadFile(file)
			must(t, err)
			got := newGoldenSession(t).play(string(want))
			if *update {
				must(t, os.WriteFile(file, []byte(got), 0o644))
			} else if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
				t.Errorf("the output differs (-want +got); if that is meant, run go test ./cmd/ccassay -run Golden -update\n%s", diff)
			}
		})
	}
}

// play returns the script with each command followed by what it printed.
func (s *goldenSession) play(script string) string {
	var played strings.Builder
	for line := range strings.Lines(script) {
		if strings.ContainsAny(line[:1], "|!?") {
			continue
		}
		played.WriteString(line)
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			played.WriteString(s.execute(strings.TrimSpace(command)))
		}
	}
	return played.String()
}

func (s *goldenSession) execute(command string) string {
	command, path, picks := strings.Cut(command, " | pick ")
	command, skipped, skips := strings.Cut(command, " | after ")
	words, err := shellwords.Parse(command)
	must(s.t, err)
	if words[0] != "ccassay" {
		s.setUp(words[0], words[1:])
		return ""
	}
	got := s.run(words[1:]...)
	if picks {
		if !gjson.Valid(got.stdout) {
			s.t.Fatalf("%s: not JSON:\n%s%s", command, got.stdout, got.stderr)
		}
		got.stdout = gjson.Get(got.stdout, path+"|@ugly").Raw + "\n"
	}
	if skips {
		_, got.stdout, _ = strings.Cut(got.stdout, skipped+"\n")
	}
	printed := marked("|", got.stdout) + marked("!", got.stderr)
	if got.code != 0 {
		printed += fmt.Sprintf("? exit code %d\n", got.code)
	}
	return s.portable(printed)
}

func marked(mark, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(strings.TrimSuffix(mark+" "+strings.TrimSuffix(line, "\n"), " ") + "\n")
	}
	return lines.String()
}

// portable names what differs between two runs or two machines.
func (s *goldenSession) portable(text string) string {
	for pair := range slices.Chunk(s.varying, 2) {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	// The size of a tarball is up to the compressor.
	return regexp.MustCompile(`\(about [0-9.]+ k?B\)`).ReplaceAllString(text, "(about SIZE)")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
