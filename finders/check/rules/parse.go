package rules

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"ccassay/finders/check"
)

// MaxFileBytes is the size of the largest file that Parse takes.
const MaxFileBytes = 256 << 10

const (
	maxDepth, maxKeys = 32, 1000
	// The rest are for all the files of one command, with their aliases written out.
	maxRules, maxConditions, maxNodes, maxBytes = 1000, 10_000, 200_000, 4 << 20
)

// Parse reads a file of rules, between which stand lines of ---. A mistake gets its line.
// source is what commands give to --rules to load the file again.
func Parse(source string, file []byte) ([]Rule, error) {
	var p parser
	err := p.parse(source, file)
	return p.rules, err
}

// parser gathers the rules of some files, and holds them to the limits together.
type parser struct {
	rules                    []Rule
	conditions, nodes, bytes int
}

func (p *parser) parse(source string, file []byte) error {
	p.bytes += len(file)
	if len(file) > MaxFileBytes {
		return fmt.Errorf("a rule file is limited to %d KiB", MaxFileBytes>>10)
	}
	origin := check.Origin{Source: source, Digest: fmt.Sprintf("%.16x", sha256.Sum256(file))}
	before := len(p.rules)
	for decoder := yaml.NewDecoder(bytes.NewReader(file)); ; {
		var root yaml.Node
		err := decoder.Decode(&root)
		switch {
		case errors.Is(err, io.EOF) && len(p.rules) == before:
			return errors.New("it holds no rule")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return syntaxError(err, file)
		case root.Content[0].ShortTag() == "!!null": // nothing but comments
			continue
		}
		if err := p.add(root.Content[0], origin); err != nil {
			return err
		}
	}
}

func (p *parser) add(node *yaml.Node, origin check.Origin) error {
	if err := p.measure(node, node.Line, 1); err != nil {
		return err
	}
	if node.Kind == yaml.SequenceNode {
		return mistake(node, "this is a list; put a line of --- between two rules instead")
	}
	if err := checkShape(node, "a rule", reflect.TypeFor[document]()); err != nil {
		return err
	}
	rule := Rule{Origin: origin}
	if err := node.Decode(&rule.written); err != nil {
		return errors.New(plainly(err))
	}
	if err := rule.validate(node); err != nil {
		return err
	}
	for range rule.written.AffectedWhen.leaves() {
		p.conditions++
	}
	if len(p.rules) == maxRules || p.conditions > maxConditions {
		return mistake(node, "one command is limited to %d rules, with %d conditions in all", maxRules, maxConditions)
	}
	for _, other := range p.rules {
		if other.ID == rule.ID {
			return mistake(under(node, "id"), "a rule in %s has the id %s already", other.Source, rule.ID)
		}
	}
	rule.Text = spell(node)
	p.rules = append(p.rules, rule)
	return nil
}

// measure follows aliases as decoding will, and stops at a limit, so that neither a loop nor a bomb gets that far.
func (p *parser) measure(node *yaml.Node, firstLine, depth int) error {
	p.nodes, p.bytes = p.nodes+1, p.bytes+len(node.Value)
	switch {
	case depth > maxDepth:
		return mistake(node, "a rule is limited to %d levels of nesting", maxDepth)
	case p.nodes > maxNodes || p.bytes > maxBytes:
		return mistake(node, "with their aliases written out, rules are limited to %d keys and values, and to %d MiB", maxNodes, maxBytes>>20)
	case node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys:
		return mistake(node, "this has more than %d keys", maxKeys)
	case node.Kind == yaml.AliasNode && node.Alias.Line < firstLine:
		return mistake(node, "an alias cannot reach into another rule")
	case node.Kind == yaml.AliasNode:
		return p.measure(node.Alias, firstLine, depth)
	}
	for _, child := range node.Content {
		if err := p.measure(child, firstLine, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// spell writes a rule out again, with the comments inside it.
func spell(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(node) // what was decoded always encodes
	return text.String()
}

// plainly takes the library's name off its message.
func plainly(err error) string {
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		return several.Errors[0]
	}
	return strings.TrimPrefix(err.Error(), "yaml: ")
}

// syntaxError names what copying and saving do to a file, since the library's message shows neither that nor, at times, a line.
func syntaxError(err error, file []byte) error {
	message := plainly(err)
	for i, line := range strings.Split(string(file), "\n") {
		switch {
		case strings.Contains(line, "\x00"): // UTF-16, whose bytes say nothing here
		case !utf8.ValidString(line) && strings.Contains(message, "UTF-8"):
			return fmt.Errorf("line %d: it is not UTF-8 text; save the file as UTF-8", i+1)
		case strings.HasPrefix(line, "```"):
			return fmt.Errorf("line %d: remove the ``` that Markdown puts around code", i+1)
		case strings.Contains(line, ":\u00a0") || strings.HasPrefix(strings.TrimLeft(line, " "), "\u00a0"):
			return fmt.Errorf("line %d: it has a no-break space where a plain one is needed", i+1)
		}
	}
	if !strings.HasPrefix(message, "line ") {
		message = "it is not valid YAML: " + message
	}
	switch {
	case strings.Contains(message, "escape character"), strings.Contains(message, "hexdecimal"):
		message += "; put a text with a backslash in single quotes"
	case !strings.Contains(message, "max depth"):
		message += "; indent with spaces, and put a text that has punctuation in quotes"
	}
	return errors.New(message)
}

func mistake(at *yaml.Node, format string, arguments ...any) error {
	return fmt.Errorf("line %d: %w", at.Line, fmt.Errorf(format, arguments...))
}
