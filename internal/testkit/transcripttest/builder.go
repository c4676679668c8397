package transcripttest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// ID is the id of a built conversation.
const ID = "0badc0de-2222-4333-8444-555555555555"

// Builder plays out a small conversation: it records the rows, and changes real files as the tools would.
type Builder struct {
	// Folder is the conversation's working folder.
	Folder string
	// Parent, Version, Model and Usage go into the rows that follow.
	Parent, Version, Model, Usage string
	// Members are further members of the responses that follow, each with a comma after it.
	Members string
	Clock   time.Time
	Lines   []string

	t     testing.TB
	calls int
}

// Call is a tool call, which returns its result when it is run.
type Call struct {
	tool, input string
	run         func() string
	// Failed marks the result as an error.
	Failed bool
}

// NewBuilder starts a conversation with a prompt.
func NewBuilder(t testing.TB) *Builder {
	b := &Builder{
		t: t, Folder: t.TempDir(), Clock: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC),
		Version: "2.1.84", Model: "claude-test", Usage: `"usage":{"input_tokens":1,"output_tokens":2}`,
	}
	return b.Prompt("a private prompt")
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// Row adds a row with these members below Parent, a second after the last.
func (b *Builder) Row(members string) *Builder {
	parent := "null"
	if b.Parent != "" {
		parent = quote(b.Parent)
	}
	b.Clock, b.Parent = b.Clock.Add(time.Second), fmt.Sprintf("row-%d", len(b.Lines)+1)
	b.Lines = append(b.Lines, fmt.Sprintf(`{"parentUuid":%s,"cwd":%s,"sessionId":%q,"version":%s,%s,"uuid":%q,"timestamp":%q}`,
		parent, quote(b.Folder), ID, quote(b.Version), members, b.Parent, Stamp(b.Clock)))
	return b
}

// Prompt adds what the user typed.
func (b *Builder) Prompt(text string) *Builder {
	return b.Row(`"type":"user","message":{"role":"user","content":` + quote(text) + `}`)
}

// Answer adds a response of text.
func (b *Builder) Answer() *Builder {
	return b.Respond(`{"type":"text","text":"a private answer"}`)
}

// Respond adds one response, a row for each block.
func (b *Builder) Respond(blocks ...string) *Builder {
	number := len(b.Lines)
	for _, block := range blocks {
		b.respond(number, block)
	}
	return b
}

// Send adds a user row with these blocks.
func (b *Builder) Send(blocks ...string) *Builder {
	return b.Row(`"type":"user","message":{"role":"user","content":[` + strings.Join(blocks, ",") + `]}`)
}

// Fail adds the row that stands in for a failed request.
func (b *Builder) Fail(text string) *Builder {
	return b.Row(`"type":"assistant","isApiErrorMessage":true,"message":{"model":"<synthetic>","content":[{"type":"text","text":` + quote(text) + `}]}`)
}

// Note adds rows that are not part of the tree.
func (b *Builder) Note(lines ...string) *Builder {
	b.Lines = append(b.Lines, lines...)
	return b
}

// Wait moves the clock on.
func (b *Builder) Wait(gap time.Duration) *Builder {
	b.Clock = b.Clock.Add(gap)
	return b
}

func (b *Builder) respond(number int, block string) {
	b.Row(fmt.Sprintf(`%s"type":"assistant","requestId":"req_%d","message":{"id":"msg_%[2]d","model":%s,"content":[%s],%s}`, b.Members, number, quote(b.Model), block, b.Usage))
}

// Compact adds a compaction, and its summary.
func (b *Builder) Compact(metadata string) *Builder {
	above := b.Parent
	b.Parent = ""
	return b.Row(`"type":"system","subtype":"compact_boundary","logicalParentUuid":"` + above + `","compactMetadata":{` + metadata + `}`).Prompt("a summary")
}

// Use makes the calls one after another.
func (b *Builder) Use(calls ...Call) *Builder {
	for _, call := range calls {
		b.Parallel(call)
	}
	return b
}

// Parallel makes the calls in one response. Each result hangs from its own call.
func (b *Builder) Parallel(calls ...Call) *Builder {
	number, rows := len(b.Lines), []string{}
	for i, call := range calls {
		b.respond(number, fmt.Sprintf(`{"type":"tool_use","id":"call_%d","name":%q,"input":{%s}}`, b.calls+i, call.tool, call.input))
		rows = append(rows, b.Parent)
	}
	for i, call := range calls {
		b.Parent = rows[i]
		b.Row(fmt.Sprintf(`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"call_%d","is_error":%t,"content":%s}]}`, b.calls+i, call.Failed, quote(call.run())))
	}
	b.calls += len(calls)
	return b
}

// Path is the place of a file in Folder.
func (b *Builder) Path(name string) string { return filepath.Join(b.Folder, name) }

// Put writes a file outside the conversation, between the last row and the next.
func (b *Builder) Put(name, text string) *Builder {
	b.check(os.WriteFile(b.Path(name), []byte(text), 0o600))
	b.check(os.Chtimes(b.Path(name), time.Time{}, b.Clock.Add(time.Second/2)))
	return b
}

func (b *Builder) text(name string) string {
	text, err := os.ReadFile(b.Path(name))
	b.check(err)
	return string(text)
}

// Read reads a file. Further members of the input, such as a limit, may follow.
func (b *Builder) Read(name string, members ...string) Call {
	return Call{tool: "Read", input: strings.Join(append(members, `"file_path":`+quote(b.Path(name))), ","), run: func() (numbered string) {
		for i, line := range strings.Split(b.text(name), "\n") {
			numbered += fmt.Sprintf("%6d→%s\n", i+1, line)
		}
		return numbered + "\n<system-reminder>\nA note.\n</system-reminder>\n"
	}}
}

// Write writes a file.
func (b *Builder) Write(name, text string) Call {
	return Call{tool: "Write", input: `"file_path":` + quote(b.Path(name)) + `,"content":` + quote(text), run: func() string {
		b.Put(name, text)
		return "written"
	}}
}

// Edit replaces a piece of a file, which it names relative to Folder.
func (b *Builder) Edit(name, before, after string) Call {
	return Call{tool: "Edit", input: fmt.Sprintf(`"file_path":%s,"old_string":%s,"new_string":%s`, quote(name), quote(before), quote(after)), run: func() string {
		b.Put(name, strings.Replace(b.text(name), before, after, 1))
		return "edited"
	}}
}

// String is the transcript.
func (b *Builder) String() string { return strings.Join(b.Lines, "\n") + "\n" }

// Save writes the transcript to a new folder, and returns its path.
func (b *Builder) Save() string { return Save(b.t, b.String()) }

// Save writes text as a transcript in a new folder, and returns its path.
func Save(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), ID+".jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Edited is a finished conversation that wrote a.txt (result on line 3), read b.txt (line 5), and edited both.
func Edited(t testing.TB) *Builder {
	b := NewBuilder(t).Put("b.txt", "alpha\nbeta\n")
	return b.Use(b.Write("a.txt", "one\ntwo\n"), b.Read("b.txt"), b.Edit("a.txt", "two", "TWO"), b.Edit("b.txt", "beta", "BETA")).Answer()
}

func (b *Builder) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}
