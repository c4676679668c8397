package stuck

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// apiError is a request that failed for good, after any retries.
type apiError struct {
	line, inARow int32
	status       uint16
	reason       uint8
}

// errorRuns counts the API errors that follow each other without a response between them.
type errorRuns struct {
	all table.List[apiError]
	// inARow is the length of the run so far.
	inARow int32
}

// add takes every assistant row.
func (e *errorRuns) add(r *rows.Row) {
	if !r.APIError {
		if !r.Synthetic() {
			e.inARow = 0
		}
		return
	}
	const longestRead = 2 << 10
	text := strings.ToLower(string(r.Content[:min(len(r.Content), longestRead)]))
	status := cmp.Or(r.Status, statusInText(text))
	e.inARow++
	e.all.Add(apiError{r.Line, e.inARow, status, reasonFor(text, status)})
}

func (e *errorRuns) report(report func(Problem)) {
	for at, failure := range e.all.All() {
		report(Problem{
			Line: int(failure.line), Kind: APIError, Status: int(failure.status), Reason: reasons[failure.reason].name,
			InARow: int(failure.inARow), AtEnd: int32(e.all.Last()-at) < e.inARow,
		})
	}
}

// statusInText serves the releases that give the status only in the message.
func statusInText(text string) uint16 {
	_, rest, _ := strings.Cut(text, "api error: ")
	digits, _, _ := strings.Cut(rest, " ")
	return rows.FailureStatus([]byte(digits))
}

// OtherReason is the Reason of an API error of no known sort.
const OtherReason = "other"

// reasons sorts errors by a phrase in their text, or else by their status. The
// text itself is never shown, since it can quote the conversation or name an account.
var reasons = [...]struct {
	name    string
	phrases []string
	status  uint16
}{
	{name: OtherReason},
	{name: ResultWithoutCall, phrases: []string{"unexpected `tool_use_id`"}},
	{name: CallWithoutResult, phrases: []string{"`tool_use` ids were found without", "tool use concurrency"}},
	{name: EmptyText, phrases: []string{"must be non-empty", "non-whitespace text", "non-empty content", "empty text"}},
	{name: LoneSurrogate, phrases: []string{"surrogate"}},
	{name: "thinking-altered", phrases: []string{"`thinking`", "`redacted_thinking`"}},
	{name: "too-long", phrases: []string{"prompt is too long", "context window", "too large"}, status: 413},
	{name: "image", phrases: []string{"image"}},
	{name: "credit", phrases: []string{"credit balance"}, status: 402},
	{name: "rate-limit", phrases: []string{"rate limit", "usage limit", "hit your limit"}, status: 429},
	{name: "overloaded", phrases: []string{"overloaded"}, status: 529},
	{name: "authentication", phrases: []string{"/login", "api key"}, status: 401},
	{name: "connection", phrases: []string{"timed out", "connection error", "unable to connect"}},
}

func reasonFor(text string, status uint16) (index uint8) {
	for i, reason := range reasons {
		if slices.ContainsFunc(reason.phrases, func(phrase string) bool { return strings.Contains(text, phrase) }) {
			return uint8(i)
		}
		if status != 0 && status == reason.status {
			index = uint8(i)
		}
	}
	return index
}
