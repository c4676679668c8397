package old

import (
	"strconv"
	"strings"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

func gatesKind() Kind {
	return Kind{
		Name:   KindGates,
		About:  "feature gates",
		anchor: isRemoteName,
		spot:   spotRemoteName,
		caveat: remoteCaveat,
		read:   readGates,
	}
}

func readGates(in *Inventory, _ []jsnav.Node, found *tally) error {
	err := in.addRemoteNames(readsGate, found, func(gate *tallied, read jsnav.Call) {
		if fallback := read.Argument(1); fallback.Found() {
			gate.note("default", (&constantSpeller{}).spell(fallback))
		}
	})
	if err != nil {
		return err
	}
	return in.addRemoteNames(readsGateOnly, found, func(gate *tallied, read jsnav.Call) {
		// A reader that takes {safe: value} falls back to that value.
		if safe := read.Argument(1).Member("safe"); safe.Found() {
			gate.note("default", (&constantSpeller{}).spell(safe))
		}
	})
}

// constantSpeller writes a value without the names and shorthands of one build.
type constantSpeller struct{ parts int }

// spell returns nothing unless the whole value is constant.
func (s *constantSpeller) spell(value jsnav.Node) string {
	const mostParts = 1000 // also ends a value that holds itself
	if s.parts++; s.parts > mostParts {
		return ""
	}
	value = value.Resolve()
	switch code := borrowed(value.Bytes()); code {
	case "!0", "!1":
		return strconv.FormatBool(code == "!0")
	case "true", "false", "null", "undefined":
		return code
	case "void 0":
		return "undefined"
	}
	if number, ok := value.Number(); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	if text, ok := value.Text(); ok {
		return strconv.Quote(text)
	}
	if members, ok := value.Members(); ok {
		return s.object(value.Module, members)
	}
	elements, ok := value.Elements()
	parts := make([]string, len(elements))
	for i, element := range elements {
		parts[i] = s.spell(element)
		ok = ok && parts[i] != ""
	}
	if !ok {
		return ""
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func (s *constantSpeller) object(m *jsnav.Module, members []jsindex.Member) string {
	parts := make([]string, len(members))
	for i, member := range members {
		value := s.spell(m.At(member.Value))
		if value == "" || member.Key == "" {
			return ""
		}
		parts[i] = member.Key + ":" + value
	}
	return "{" + strings.Join(parts, ",") + "}"
}
