package readstate

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/rows"
)

// Cause says why a file differs from what a resume remembers of it.
type Cause string

// The causes. Only a change from outside is news to the model.
const (
	OwnEdits       Cause = "own-edits"
	AlreadyTold    Cause = "own-edits-and-reported-change"
	Whitespace     Cause = "whitespace"
	FailedCall     Cause = "failed-call"
	Unconfirmed    Cause = "own-edits-unconfirmed"
	ChangedOutside Cause = "changed-outside"
)

// LargestRead is the size past which Claude Code's Read refuses a file, so that no diff is made.
const LargestRead = 256 << 10

// Difference is the outcome of comparing a record with the disk. No cause means no diff.
type Difference struct {
	Cause Cause
	// Edits counts the conversation's own changes since the record.
	Edits int
	// Modified is when the file last changed, in Unix milliseconds.
	Modified int64
}

// disk compares a transcript's records with the files that they describe.
type disk struct {
	transcript   io.ReaderAt
	home, folder string
	lines        rows.LineReader
}

func (d *disk) resolve(path string) string {
	path = strings.TrimSpace(path)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(d.home, rest)
	} else if !filepath.IsAbs(path) && !strings.HasPrefix(path, "/") && !strings.Contains(path, `:\`) {
		path = filepath.Join(d.folder, path)
	}
	return norm.NFC.String(filepath.Clean(path))
}

// compare judges the file behind a record, given the conversation's later edits and the time of its last turn.
func (d *disk) compare(path string, record *chain.ToolUse, edits []*chain.ToolUse, lastTurn int64) (Difference, error) {
	found := Difference{Edits: len(edits)}
	var lastEdit int64
	for _, edit := range edits {
		lastEdit = max(lastEdit, edit.Time)
	}
	current, modified, err := readIfNewer(path, record.Time)
	if err != nil && lastEdit > record.Time && !d.deleted(err) {
		found.Cause, found.Modified = Unconfirmed, lastEdit
	}
	if current == nil {
		return found, nil
	}
	found.Modified = modified
	remembered, err := d.remembered(record)
	if err != nil || remembered == *current {
		return found, err
	}
	expected, err := d.replay(remembered, edits)
	switch {
	case sameText(remembered, *current):
		found.Cause = Whitespace
	case record.Failed:
		found.Cause = FailedCall
	case len(edits) > 0 && (modified <= lastEdit || sameText(expected, *current)):
		found.Cause = OwnEdits
	case len(edits) > 0 && modified < lastTurn:
		found.Cause = AlreadyTold
	default:
		found.Cause = ChangedOutside
	}
	return found, err
}

// deleted tells a file that is gone from one whose whole project is on another machine, or out of reach.
func (d *disk) deleted(err error) bool {
	_, folderErr := os.Stat(d.folder)
	return errors.Is(err, fs.ErrNotExist) && folderErr == nil
}

// readIfNewer returns no text for a file that a resume would not diff.
func readIfNewer(path string, since int64) (text *string, modified int64, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > LargestRead || info.ModTime().UnixMilli() <= since {
		return nil, 0, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return nil, 0, err
	}
	return new(unixLines(strings.TrimPrefix(string(content), "\uFEFF"))), info.ModTime().UnixMilli(), nil
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func sameText(a, b string) bool {
	return strings.TrimSpace(unixLines(a)) == strings.TrimSpace(unixLines(b))
}

// field reads one value from the row at offset.
func (d *disk) field(offset int64, path string) (gjson.Result, error) {
	line, err := d.lines.Read(d.transcript, offset)
	return gjson.GetBytes(line, path), err
}

func blockField(index uint16, name string) string {
	return "message.content." + strconv.Itoa(int(index)) + "." + name
}

// remembered is the text that the rebuild takes from a record.
func (d *disk) remembered(record *chain.ToolUse) (string, error) {
	if record.Access == rows.WholeWrite {
		content, err := d.field(record.CallOffset, blockField(record.CallIndex, "input.content"))
		return content.Str, err
	}
	result, err := d.field(record.ResultOffset, blockField(record.ResultIndex, "content"))
	var text strings.Builder
	for line := range strings.Lines(withoutReminders(result.Str)) {
		text.WriteString(withoutLineNumber(line))
	}
	return strings.TrimSpace(text.String()), err
}

func withoutReminders(text string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "<system-reminder>")
		_, after, closed := strings.Cut(rest, "</system-reminder>")
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

func withoutLineNumber(line string) string {
	numbered := strings.TrimLeft(line, " ")
	if rest := strings.TrimLeft(numbered, "0123456789"); rest != numbered {
		for _, separator := range [...]string{"→", "\t"} {
			if text, ok := strings.CutPrefix(rest, separator); ok {
				return text
			}
		}
	}
	return line
}

// replay returns the file as the conversation's edits left it. It starts from
// the latest whole copy that the transcript has.
func (d *disk) replay(text string, edits []*chain.ToolUse) (string, error) {
	var inputs []gjson.Result
	for _, edit := range slices.Backward(edits) {
		input, err := d.field(edit.CallOffset, blockField(edit.CallIndex, "input"))
		if err != nil {
			return "", err
		}
		if content := input.Get("content"); content.Exists() {
			text = content.Str
			break
		}
		inputs = append(inputs, input)
		original, err := d.field(edit.ResultOffset, "toolUseResult.originalFile")
		if err != nil {
			return "", err
		}
		if original.Str != "" {
			text = original.Str
			break
		}
	}
	text = unixLines(text)
	for _, input := range slices.Backward(inputs) {
		for _, step := range append(input.Get("edits").Array(), input) {
			text = applyEdit(text, step)
		}
	}
	return text, nil
}

func applyEdit(text string, step gjson.Result) string {
	old, replacement, times := unixLines(step.Get("old_string").Str), step.Get("new_string").Str, 1
	if step.Get("replace_all").Bool() && old != "" {
		times = strings.Count(text, old)
	}
	if len(text)+times*(len(replacement)-len(old)) > 2*LargestRead {
		return text // no file that is diffed can equal the outcome
	}
	return strings.Replace(text, old, replacement, times)
}
