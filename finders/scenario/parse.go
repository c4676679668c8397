package scenario

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxBytes is the size of the largest file that Parse takes.
const MaxBytes = 256 << 10

// Parse reads a scenario's file. An unknown key is an error.
//
// A Scenario can also be a field of a larger document. Decode that with KnownFields, and call Validate.
func Parse(file []byte) (*Scenario, error) {
	s, err := decode(file, "")
	if err != nil {
		return nil, err
	}
	return s, s.Validate()
}

func decode(file []byte, name string) (*Scenario, error) {
	if len(file) > MaxBytes {
		return nil, fmt.Errorf("a scenario is limited to %d KiB", MaxBytes>>10)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(file))
	decoder.KnownFields(true)
	s := &Scenario{Name: name}
	if err := decoder.Decode(s); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return nil, errors.New("a file holds one scenario, and this one goes on after ---")
	}
	return s, nil
}

//go:embed builtin/*.yaml
var builtinFiles embed.FS

// Short is the scenario whose first request stands for what a release sends by its own defaults.
const Short = "short"

// Names lists the built-in scenarios, without parsing them.
func Names() []string {
	entries, _ := builtinFiles.ReadDir("builtin") // the folder is embedded
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	return names
}

// File returns the YAML of a built-in scenario, or nil if none has that name.
func File(name string) []byte {
	file, _ := builtinFiles.ReadFile("builtin/" + name + ".yaml")
	return file
}

// Builtin parses the built-in scenario of that name.
func Builtin(name string) (*Scenario, error) {
	file := File(name)
	if file == nil {
		return nil, fmt.Errorf("there is no scenario %q", name)
	}
	return decode(file, name) // a test validates them all
}

// Digest is the same for two scenarios that play alike.
func (s *Scenario) Digest() string {
	const length = 8
	hash := sha256.New()
	_ = yaml.NewEncoder(hash).Encode(s) // these types always encode
	return hex.EncodeToString(hash.Sum(nil)[:length])
}

// checkSize refuses a scenario that YAML's aliases have made far larger than its file.
func (s *Scenario) checkSize() error {
	if yaml.NewEncoder(&limitedWriter{room: 2 * MaxBytes}).Encode(s) != nil {
		return fmt.Errorf("with its aliases written out, a scenario is limited to %d KiB", 2*MaxBytes>>10)
	}
	return nil
}

type limitedWriter struct{ room int }

func (w *limitedWriter) Write(data []byte) (int, error) {
	w.room -= len(data)
	if w.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(data), nil
}

// JSON is a value that is written in YAML and sent as JSON, with its keys in their order.
type JSON string

// UnmarshalYAML implements yaml.Unmarshaler.
func (j *JSON) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: names and values are needed here", node.Line)
	}
	var text strings.Builder
	err := writeJSON(&text, node)
	*j = JSON(text.String())
	return err
}

func writeJSON(out *strings.Builder, node *yaml.Node) error {
	switch node.Kind {
	case yaml.MappingNode:
		return writeMembers(out, node, "{", "}")
	case yaml.SequenceNode:
		return writeMembers(out, node, "[", "]")
	case yaml.AliasNode:
		return fmt.Errorf("line %d: an alias cannot stand inside a tool's input or the settings", node.Line)
	}
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		out.WriteString("null")
	case tag == "!!bool":
		fmt.Fprint(out, strings.EqualFold(node.Value, "true"))
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(node.Value)):
		out.WriteString(node.Value)
	default:
		writeString(out, node.Value)
	}
	return nil
}

func writeMembers(out *strings.Builder, node *yaml.Node, opening, closing string) error {
	out.WriteString(opening)
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if i > 0 && (isKey || node.Kind == yaml.SequenceNode) {
			out.WriteString(",")
		}
		if isKey {
			writeString(out, child.Value)
			out.WriteString(":")
		} else if err := writeJSON(out, child); err != nil {
			return err
		}
	}
	out.WriteString(closing)
	return nil
}

func writeString(out *strings.Builder, text string) {
	encoded, _ := json.Marshal(text) // a string always encodes
	out.Write(encoded)
}
