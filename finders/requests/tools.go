package requests

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ccassay/internal/messages"
)

func (s *Summary) addTools(tools []messages.Block) {
	keywords := map[string]bool{}
	for _, block := range tools {
		tool := Tool{Name: cmp.Or(block.Name, block.Type)}
		var options []string
		gjson.Parse(block.JSON).ForEach(func(key, value gjson.Result) bool {
			switch key.Str {
			case "name":
			case "description":
				tool.Description = value.Str
			case "input_schema":
				tool.Schema = indented(value)
				addKeywords(keywords, value, 0)
			default:
				options = append(options, key.Raw+":"+value.Raw)
			}
			return true
		})
		if options != nil {
			tool.Options = "{" + strings.Join(options, ",") + "}"
		}
		s.Tools, s.ToolTypes = append(s.Tools, tool), append(s.ToolTypes, cmp.Or(block.Type, "custom"))
	}
	s.ToolTypes, s.SchemaKeywords = sortedSet(s.ToolTypes), slices.Sorted(maps.Keys(keywords))
}

// indented leaves a value as it is where that would take far more room, as with one that nests without end.
func indented(value gjson.Result) string {
	const mostBrackets = 2000
	var text bytes.Buffer
	if strings.Count(value.Raw, "{")+strings.Count(value.Raw, "[") > mostBrackets || json.Indent(&text, []byte(value.Raw), "", " ") != nil {
		return value.Raw
	}
	return text.String()
}

// addKeywords walks a JSON Schema. It tells keywords from the names of properties, and from data such as a default.
func addKeywords(keywords map[string]bool, schema gjson.Result, depth int) {
	if depth == maxDepth || schema.Type != gjson.JSON {
		return
	}
	schema.ForEach(func(key, value gjson.Result) bool {
		if schema.IsObject() {
			keywords[key.Str] = true
		}
		switch key.Str {
		case "const", "default", "enum", "examples", "dependentRequired":
		case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
			for _, inner := range value.Map() {
				addKeywords(keywords, inner, depth+1)
			}
		default:
			addKeywords(keywords, value, depth+1)
		}
		return true
	})
}
