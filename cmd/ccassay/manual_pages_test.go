package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// repository is relative to this package's folder.
const repository = "../.."

// page is a Markdown file of the manual, split into its prose and its blocks of code.
type page struct {
	// name is its path in the repository.
	name   string
	prose  string
	blocks []codeBlock
}

type codeBlock struct {
	language string
	lines    []string
}

func manualPages(t *testing.T) (pages []page) {
	t.Helper()
	files, names := os.DirFS(repository), []string{"README.md", "CHANGELOG.md"}
	must(t, fs.WalkDir(files, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	}))
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		must(t, err)
		pages = append(pages, parsePage(name, string(text)))
	}
	return pages
}

// parsePage takes an indented line for a block of shell commands.
func parsePage(name, text string) page {
	p := page{name: name}
	var prose strings.Builder
	var open *codeBlock
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		language, isFence := strings.CutPrefix(line, "```")
		switch {
		case isFence && open == nil:
			open = &codeBlock{language: language}
		case isFence:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.lines = append(open.lines, line)
		case strings.HasPrefix(line, "    "):
			p.blocks = append(p.blocks, codeBlock{language: "sh", lines: []string{line}})
		default:
			prose.WriteString(line + "\n")
		}
	}
	p.prose = prose.String()
	return p
}

// codeSpan matches what stands between backticks in prose.
var codeSpan = regexp.MustCompile("`([^`]+)`")

// shownCommand is a line that starts with "$ " in a console block, with the lines that follow it.
type shownCommand struct {
	line   string
	output []string
}

func (p page) shownCommands() (commands []shownCommand) {
	for _, block := range p.blocks {
		if block.language != "console" {
			continue
		}
		for _, line := range block.lines {
			command, isCommand := strings.CutPrefix(line, "$ ")
			if isCommand || len(commands) == 0 {
				commands = append(commands, shownCommand{line: command})
				continue
			}
			last := &commands[len(commands)-1]
			last.output = append(last.output, line)
		}
	}
	return commands
}

// shows reports whether the command is shown with that output. Within a line, ... stands for any text, and alone for any lines.
func (c shownCommand) shows(output string) bool {
	const gap = "..."
	var pattern strings.Builder
	for _, line := range c.output {
		if line == gap {
			pattern.WriteString(`(?:.*\n)+`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), regexp.QuoteMeta(gap), ".*") + ` *\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(output)
}

func TestShownOutputLeavesOutOnlyWhatItMarks(t *testing.T) {
	shown := parsePage("", "```console\n$ ccassay info 1.0.0\nfirst\n...\nsize: ... MB\n```\n").shownCommands()[0]
	for output, want := range map[string]bool{
		"first\na\nb\nsize: 12 MB\n":    true,
		"first\nsize: 12 MB\n":          false,
		"first!\na\nsize: 12 MB\n":      false,
		"first\na\nsize: 12\n MB\n":     false,
		"first\na\nsize: 12 MB\nmore\n": false,
	} {
		if shown.shows(output) != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
}
