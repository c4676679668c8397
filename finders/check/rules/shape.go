package rules

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"ccassay/finders/scenario"
)

// checkShape holds a node to the type that it will be decoded into. The library's own
// messages name Go's types, and it passes over a key without a value. This also puts keys in lower case.
func checkShape(node *yaml.Node, name string, shape reflect.Type) error {
	node = resolved(node)
	if shape.Kind() == reflect.Pointer {
		shape = shape.Elem()
	}
	if shape == reflect.TypeFor[scenarioChoice]() {
		shape = reflect.TypeFor[scenario.Scenario]()
		if node.Kind == yaml.ScalarNode {
			shape = reflect.TypeFor[word]()
		}
	}
	switch {
	case !strings.HasPrefix(node.ShortTag(), "!!"):
		return mistake(node, "%s starts with !, so it needs quotes", name)
	case node.ShortTag() == "!!null":
		return mistake(node, "%s has no value; if that is a text, put it in quotes", name)
	case shape == reflect.TypeFor[scenario.JSON]():
		return nil // it checks itself
	case shape.Kind() == reflect.Struct, shape.Kind() == reflect.Map:
		return checkMapping(node, name, shape)
	case shape.Kind() != reflect.Slice:
		return checkScalar(node, name, shape)
	case node.Kind != yaml.SequenceNode:
		return mistake(node, "%s needs a list, such as [a, b]", name)
	}
	for _, item := range node.Content {
		if err := checkShape(item, "an item of "+name, shape.Elem()); err != nil {
			return err
		}
	}
	return nil
}

func checkMapping(node *yaml.Node, name string, shape reflect.Type) error {
	if node.Kind != yaml.MappingNode && shape.Kind() == reflect.Map {
		return mistake(node, "%s needs names and values, such as {a: b}", name)
	}
	if node.Kind != yaml.MappingNode {
		return mistake(node, "%s needs keys and values, with a space after each colon; its keys are %s", name, listKeys(shape))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if key.Kind != yaml.ScalarNode || key.ShortTag() == "!!merge" {
			return mistake(key, "a key must be a plain word")
		}
		var inner reflect.Type
		if shape.Kind() == reflect.Map {
			inner = shape.Elem()
		} else {
			key.Value = strings.ToLower(key.Value)
			inner = keysOf(shape)[key.Value]
		}
		if inner == nil {
			return mistake(key, "%s has no key %.40q; its keys are %s", name, key.Value, listKeys(shape))
		}
		if err := checkShape(pair[1], key.Value, inner); err != nil {
			return err
		}
	}
	return nil
}

func checkScalar(node *yaml.Node, name string, shape reflect.Type) error {
	wanted := map[reflect.Kind]string{reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number"}[shape.Kind()]
	if shape == reflect.TypeFor[time.Duration]() {
		wanted = "a time, such as 2s"
	}
	switch {
	case wanted != "" && node.Decode(reflect.New(shape).Interface()) != nil:
		return mistake(node, "%s needs %s", name, wanted)
	case node.Kind != yaml.ScalarNode:
		return mistake(node, "%s needs a text; put one that starts with [ or { in quotes", name)
	case node.Style == 0 && shape == reflect.TypeFor[value]() && inCurlyQuotes(node.Value):
		return mistake(node, "%s is in curly quotes, which YAML takes for part of the text; use straight ones", name)
	}
	return nil
}

func inCurlyQuotes(text string) bool {
	const quotes = "“”„‘’«»"
	return strings.TrimLeft(text, quotes) != text && strings.TrimRight(text, quotes) != text
}

// knownKeys holds what keysOf has worked out, by type.
var knownKeys sync.Map

// keysOf returns the type of each key of a struct.
func keysOf(shape reflect.Type) map[string]reflect.Type {
	if known, ok := knownKeys.Load(shape); ok {
		return known.(map[string]reflect.Type)
	}
	keys := map[string]reflect.Type{}
	for field := range shape.Fields() {
		key, option, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if option == "inline" {
			maps.Copy(keys, keysOf(field.Type))
		} else if key != "" {
			keys[key] = field.Type
		}
	}
	knownKeys.Store(shape, keys)
	return keys
}

func listKeys(shape reflect.Type) string {
	return strings.Join(slices.Sorted(maps.Keys(keysOf(shape))), ", ")
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// under returns the value of a key, and the node itself if it has no such key.
func under(node *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(node.Content, 2) {
		if node.Kind == yaml.MappingNode && pair[0].Value == key {
			return resolved(pair[1])
		}
	}
	return node
}
