// Package requests says what a release sends: it sums up the first request of a
// recording, and compares two. Whatever varies between two runs of one release is masked.
package requests

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"ccassay/finders"
	"ccassay/finders/recording"
	"ccassay/internal/messages"
)

// Summary is the request that opens a conversation.
type Summary struct {
	Model string `json:"model"`
	// Endpoint is the URL's path and query.
	Endpoint string `json:"endpoint"`
	// Bytes is the size of the body as it was sent. The next three are parts of it.
	Bytes        int `json:"bytes"`
	ToolBytes    int `json:"tool_bytes"`
	SystemBytes  int `json:"system_bytes"`
	MessageBytes int `json:"message_bytes"`
	// Headers leaves out the length and the betas.
	Headers map[string]string    `json:"headers"`
	Betas   finders.List[string] `json:"betas"`
	// Fields holds the JSON of the body's other members, by a path such as thinking.type. Those of a message start with messages[].
	Fields map[string]string `json:"fields"`
	// The next four are sorted sets. A tool that states no type has the type custom.
	Roles          finders.List[string] `json:"roles"`
	BlockTypes     finders.List[string] `json:"block_types"`
	ToolTypes      finders.List[string] `json:"tool_types"`
	SchemaKeywords finders.List[string] `json:"schema_keywords"`
	// Marks gives each cache mark as its place and what it asks for.
	Marks finders.List[string] `json:"marks"`
	Tools finders.List[Tool]   `json:"tools"`
	// OnDemand names the tools that a message offers through tool search, and that the request does not define.
	OnDemand finders.List[string] `json:"tools_on_demand"`
	// Billing is the billing block, and System the text of each other block of the system prompt.
	Billing string               `json:"billing"`
	System  finders.List[string] `json:"system"`
	// Messages holds all the text of each role.
	Messages map[string]string `json:"messages"`
}

// Tool is one tool's definition.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the input's, as indented JSON.
	Schema string `json:"schema"`
	// Options is the definition's other members, such as defer_loading, as JSON. It is empty if there is none.
	Options string `json:"options"`
}

// First sums up the first request of a recording that was made with a release of that version.
func First(version string, played *recording.Recording) (*Summary, finders.Unknown) {
	sent, found := played.First()
	switch {
	case played == nil:
		return nil, "no first request was recorded"
	case !found:
		return nil, finders.Unknown(strings.TrimSuffix(cmp.Or(played.Skipped, played.Failure, "The release sent no request"), "."))
	}
	mask := maskOf(version, played.Date)
	request, err := messages.Parse([]byte(mask(string(sent.Body))))
	if err != nil {
		return nil, finders.Unknown(err.Error())
	}
	s := &Summary{
		Model: sent.Model, Endpoint: strings.Replace(sent.Path, sent.Model, "<model>", min(len(sent.Model), 1)),
		Betas: request.Betas(sent.Header), Billing: request.Billing, Roles: sortedSet(request.Roles),
		Headers: map[string]string{}, Fields: map[string]string{}, Messages: map[string]string{},
	}
	parts := gjson.GetManyBytes(sent.Body, "tools", "system", "messages")
	s.Bytes, s.ToolBytes, s.SystemBytes, s.MessageBytes = len(sent.Body), len(parts[0].Raw), len(parts[1].Raw), len(parts[2].Raw)
	for name, value := range sent.Header {
		if name != "content-length" && name != "anthropic-beta" {
			s.Headers[name] = mask(value)
		}
	}
	for name, value := range request.Fields {
		if name != "anthropic_beta" {
			s.addField(name, gjson.Parse(value), 0)
		}
	}
	s.addTools(request.Tools)
	s.addBlocks(request)
	return s, ""
}

var varying = sync.OnceValue(func() *regexp.Regexp {
	const uuid = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	return regexp.MustCompile(`(OS Version: )[^\\"]+|(cc_version=<version>\.|cch=)[0-9a-f]+|[0-9a-f]{64}|` + uuid)
})

// maskOf returns what hides the version, the date, the kernel, hashes and ids. It keeps JSON valid.
func maskOf(version, date string) func(string) string {
	var pairs []string
	if version != "" {
		pairs = []string{version, "<version>"}
	}
	if day, err := time.Parse(time.DateOnly, date); err == nil {
		pairs = append(pairs, date, "<date>", day.Format("January 2006"), "<month>")
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string { return varying().ReplaceAllString(known.Replace(text), "$1$2<varies>") }
}

// maxDepth is far more than a real field or schema has.
const maxDepth = 32

// addField takes an object apart, and also a text that holds one, as metadata.user_id does.
func (s *Summary) addField(path string, value gjson.Result, depth int) {
	if strings.HasPrefix(value.Str, "{") && json.Valid([]byte(value.Str)) {
		value = gjson.Parse(value.Str)
	}
	members := value.Map()
	if !value.IsObject() || len(members) == 0 || depth == maxDepth {
		s.Fields[path] = value.Raw
		return
	}
	for name, member := range members {
		s.addField(path+"."+name, member, depth+1)
	}
}

func (s *Summary) addBlocks(request messages.Request) {
	for _, block := range request.System {
		s.System, s.BlockTypes = append(s.System, block.Text), append(s.BlockTypes, block.Type)
	}
	texts := map[string][]string{}
	for _, block := range request.Messages {
		texts[block.Role], s.BlockTypes = append(texts[block.Role], cmp.Or(block.Text, block.JSON)), append(s.BlockTypes, block.Type)
		s.OnDemand = append(s.OnDemand, block.AnnouncedTools()...)
		for name, value := range gjson.Parse(block.Settings).Map() {
			s.addField("messages[]."+name, value, 0)
		}
	}
	for role, blocks := range texts {
		s.Messages[role] = strings.Join(blocks, blockSeparator)
	}
	s.BlockTypes, s.OnDemand = sortedSet(s.BlockTypes), slices.DeleteFunc(sortedSet(s.OnDemand), request.Offers)
	for _, block := range request.Marks() {
		details := slices.DeleteFunc([]string{block.Role, block.CacheTTL, gjson.Get(block.Mark, "scope").Str}, func(detail string) bool { return detail == "" })
		s.Marks = append(s.Marks, fmt.Sprintf("%s (%s)", block.Place, strings.Join(details, " ")))
	}
}

const blockSeparator = "\n\n"

func sortedSet(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
