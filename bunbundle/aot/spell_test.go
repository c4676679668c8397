package aot_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccassay/bunbundle/aot"
)

// speller writes values much as JavaScript does, so that a test can state all that it expects in a line.
type speller struct {
	*aot.Graph
	// depth bounds the nesting, since a damaged graph can have circles.
	depth int
}

func spell(g *aot.Graph, v aot.Value) string { return speller{g, 5}.value(v) }

func spellAll(g *aot.Graph, values []aot.Value) []string { return speller{g, 5}.all(values) }

func (s speller) all(values []aot.Value) (spelled []string) {
	for _, v := range values {
		spelled = append(spelled, s.value(v))
	}
	return spelled
}

func (s speller) value(v aot.Value) string {
	kind := s.Kind(v)
	if s.depth == 0 {
		return kind.String()
	}
	s.depth--
	switch kind {
	case aot.KindText:
		text, _ := s.Text(v)
		return strconv.Quote(text)
	case aot.KindTemplate:
		return "`" + s.Template(v) + "`"
	case aot.KindNumber:
		number, _ := s.Number(v)
		return fmt.Sprint(number)
	case aot.KindBoolean:
		truth, _ := s.Boolean(v)
		return fmt.Sprint(truth)
	case aot.KindRegexp:
		source, flags, _ := s.Regexp(v)
		return "/" + source + "/" + flags
	case aot.KindParameter:
		_, position, _ := s.Parameter(v)
		return fmt.Sprint("p", position)
	case aot.KindRead:
		receiver, key, _ := s.Read(v)
		return s.value(receiver) + "." + key
	case aot.KindJoin, aot.KindCapture:
		return "(" + strings.Join(slices.Sorted(slices.Values(s.all(s.Branches(v)))), "|") + ")"
	case aot.KindCall:
		return s.call(v)
	case aot.KindObject:
		return s.object(v)
	case aot.KindArray:
		var elements []string
		for _, element := range s.Elements(v) {
			elements = append(elements, mark(element.Spread, "...")+s.value(element.Value))
		}
		return "[" + strings.Join(elements, ",") + "]"
	}
	return kind.String()
}

func mark(set bool, text string) string {
	if set {
		return text
	}
	return ""
}

// call leaves out the receiver, and writes f for a function without a name.
func (s speller) call(v aot.Value) string {
	call, _ := s.Call(v)
	return mark(call.New, "new ") + mark(call.Method == "", "f") + call.Method + "(" + strings.Join(s.all(call.Arguments), ",") + ")"
}

func (s speller) object(v aot.Value) string {
	var members []string
	for _, member := range s.Members(v) {
		members = append(members, mark(member.Getter, "get ")+mark(member.Spread, "...")+member.Key+":"+s.value(member.Value))
	}
	slices.Sort(members)
	return "{" + strings.Join(members, ",") + "}"
}

// spellUses leaves out arrays and objects, which the calls and results show.
func spellUses(g *aot.Graph, f aot.Function) (spelled []string) {
	for _, use := range g.Uses(f) {
		switch use.Kind {
		case aot.UseText:
			spelled = append(spelled, strconv.Quote(use.Text))
		case aot.UseName:
			spelled = append(spelled, "."+use.Text)
		case aot.UseComparison:
			spelled = append(spelled, spell(g, use.Value)+"=="+strconv.Quote(use.Text))
		case aot.UseData, aot.UseVariable, aot.UseTemplate:
		default:
			spelled = append(spelled, spell(g, use.Value))
		}
	}
	return spelled
}

func resultsOf(calls []aot.Call) (values []aot.Value) {
	for _, call := range calls {
		values = append(values, call.Value)
	}
	return values
}
