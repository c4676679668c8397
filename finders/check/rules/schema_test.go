package rules

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"ccassay/finders/recording"
	"ccassay/finders/requests"
	"ccassay/finders/scenario"
)

// followed returns the schema that one refers to and, of a name or a scenario, the scenario.
func followed(schema gjson.Result) gjson.Result {
	if choices := schema.Get("oneOf"); choices.Exists() {
		schema = choices.Get("1")
	}
	if name, refers := strings.CutPrefix(schema.Get("$ref").Str, "#/$defs/"); refers {
		return followed(gjson.Get(Schema, "$defs."+name))
	}
	return schema
}

func TestTheSchemaHasTheParsersKeys(t *testing.T) {
	var compare func(place string, shape reflect.Type, schema gjson.Result)
	compare = func(place string, shape reflect.Type, schema gjson.Result) {
		schema = followed(schema)
		switch {
		case strings.Count(place, ".") > 8: // conditions nest without end
		case shape == reflect.TypeFor[scenarioChoice]():
			compare(place, reflect.TypeFor[scenario.Scenario](), schema)
		case shape.Kind() == reflect.Pointer:
			compare(place, shape.Elem(), schema)
		case shape.Kind() == reflect.Slice:
			compare(place+".item", shape.Elem(), schema.Get("items"))
		case shape.Kind() == reflect.Map:
			compare(place+".value", shape.Elem(), schema.Get("additionalProperties"))
		case shape.Kind() == reflect.Struct:
			properties := schema.Get("properties").Map()
			if diff := cmp.Diff(slices.Sorted(maps.Keys(keysOf(shape))), slices.Sorted(maps.Keys(properties))); diff != "" || schema.Get("additionalProperties").Raw != "false" {
				t.Fatalf("%s is open, or has other keys (-parser +schema):\n%s", place, diff)
			}
			for key, inner := range keysOf(shape) {
				compare(place+"."+key, inner, properties[key])
			}
		case !schema.Exists():
			t.Errorf("the schema does not describe %s", place)
		}
	}
	compare("rule", reflect.TypeFor[document](), gjson.Parse(Schema))
}

func TestTheSchemaHasTheParsersChoices(t *testing.T) {
	const conditions = "condition.properties."
	for path, want := range map[string]string{
		conditions + "item.properties.kind":     fmt.Sprint(itemKinds()),
		conditions + "request.properties.which": fmt.Sprint(requestChoices()),
		conditions + "header.properties.which":  fmt.Sprint(requestChoices()),
		conditions + "break.properties.kind":    fmt.Sprint(breakKinds()),
		conditions + "change.properties.part":   fmt.Sprint(requests.Parts()),
		conditions + "change.properties.change": fmt.Sprint(changeKinds()),
		"scenario.properties.provider":          fmt.Sprint(scenario.Providers()),
		"breakKind":                             fmt.Sprint(recording.BreakKinds()),
	} {
		if got := fmt.Sprint(gjson.Get(Schema, "$defs."+path+".enum").Array()); got != want {
			t.Errorf("%s: the schema has %s, and the parser %s", path, got, want)
		}
	}
}

func TestTheSchemaAndTheParserAgreeOnFiles(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(Schema), &schema); err != nil {
		t.Fatal(err)
	}
	validator, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(file string) error {
		var instance any
		if err := yaml.Unmarshal([]byte(file), &instance); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		return validator.Validate(instance)
	}
	valid := strings.Split(string(File("gateway")), "\n---\n")[1:]
	for _, test := range slices.Concat(readCases, sentCases) {
		valid = append(valid, when(test.condition))
	}
	for _, name := range scenario.Names() {
		valid = append(valid, when("{break: {}}")+"scenario:\n  "+strings.ReplaceAll(string(scenario.File(name)), "\n", "\n  "))
	}
	for _, file := range valid {
		if _, err := Parse("f.yaml", []byte(file)); err != nil || validate(file) != nil {
			t.Errorf("%s\nthe parser: %v\nthe schema: %v", file, err, validate(file))
		}
	}
	for _, test := range mistakesOfForm {
		if validate(test[0]) == nil {
			t.Errorf("the schema accepts %.200q", test[0])
		}
	}
}
