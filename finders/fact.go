package finders

import (
	"encoding/json"
	"strconv"
	"strings"
)

// List is a slice that is [] in JSON when empty, so that scripts can always iterate over it.
type List[T any] []T

// MarshalJSON implements json.Marshaler.
func (l List[T]) MarshalJSON() ([]byte, error) {
	if len(l) == 0 {
		return []byte("[]"), nil
	}
	return json.Marshal([]T(l))
}

// Fact is one named value, in the form for people and the form for scripts.
type Fact struct {
	// Name is in snake case.
	Name string
	Text string
	JSON json.RawMessage
}

// Facts is a JSON object that keeps its order.
type Facts []Fact

func newFact[T string | bool | int | List[string] | List[int]](name, text string, value T) Fact {
	encoded, _ := json.Marshal(value) // these types always encode
	return Fact{Name: name, Text: text, JSON: encoded}
}

// TextFact is a fact whose value is a string.
func TextFact(name, value string) Fact { return newFact(name, strings.Clone(value), value) }

// NumberFact is a fact whose value is a whole number.
func NumberFact(name string, value int) Fact { return newFact(name, strconv.Itoa(value), value) }

// BoolFact is a fact whose value is yes or no.
func BoolFact(name string, value bool) Fact {
	if value {
		return newFact(name, "yes", true)
	}
	return newFact(name, "no", false)
}

// ListFact is a fact whose value is a list of strings, known to be complete.
func ListFact(name string, values []string) Fact {
	text := "none"
	if len(values) > 0 {
		text = strings.Clone(strings.Join(values, ", "))
	}
	return newFact(name, text, List[string](values))
}

// NumbersFact is a fact whose value is a list of whole numbers.
func NumbersFact(name string, values []int) Fact {
	fact := newFact(name, "", List[int](values))
	fact.Text = string(fact.JSON)
	return fact
}

// UnknownFact is a fact that could not be determined. It is null in JSON.
func UnknownFact(name string, reason Unknown) Fact {
	return Fact{Name: name, Text: "unknown: " + string(reason), JSON: json.RawMessage("null")}
}

// Known reports whether the fact was determined.
func (f Fact) Known() bool { return string(f.JSON) != "null" }

// Find returns the fact of that name.
func (f Facts) Find(name string) (Fact, bool) {
	for _, fact := range f {
		if fact.Name == name {
			return fact, true
		}
	}
	return Fact{}, false
}

// MarshalJSON implements json.Marshaler.
func (f Facts) MarshalJSON() ([]byte, error) {
	members := make([]string, len(f))
	for i, fact := range f {
		name, err := json.Marshal(fact.Name)
		if err != nil {
			return nil, err
		}
		members[i] = string(name) + ":" + string(fact.JSON)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
