package outline

import (
	"slices"
	"strconv"
	"strings"

	"ccassay/bunbundle/aot"
	"ccassay/internal/quote"
)

// Scalar spells a constant number, boolean or regular expression, null or undefined, as JavaScript's String does.
func Scalar(g *aot.Graph, v aot.Value) (string, bool) {
	switch kind := g.Kind(v); kind {
	case aot.KindNull, aot.KindUndefined:
		return kind.String(), true
	case aot.KindBoolean:
		truth, _ := g.Boolean(v)
		return strconv.FormatBool(truth), true
	case aot.KindNumber:
		number, _ := g.Number(v)
		return strconv.FormatFloat(number, 'f', -1, 64), true
	case aot.KindRegexp:
		source, flags, _ := g.Regexp(v)
		return "/" + source + "/" + flags, true
	}
	return "", false
}

// Spell writes a value much as JavaScript does, to a few levels and with long strings cut short.
func Spell(g *aot.Graph, v aot.Value) string {
	s := newSpeller(g, true)
	if call, isCall := g.Call(v); isCall {
		return s.call(call)
	}
	return s.spell(v)
}

const (
	// hidden stands for what the graph does not show, and omitted for what is left out.
	hidden, omitted = "_", "…"
	deepest         = 4
	// mostValues is how many values one expression spells, and longestInline how much of a string in it.
	mostValues    = 80
	longestInline = 80
)

// speller notes what it has spelled in full, so that an outline need not list that again.
type speller struct {
	*aot.Graph
	// numbered says whether functions are named by their numbers, which differ in every build.
	numbered      bool
	depth, budget int

	shownValues           map[aot.Value]bool
	shownTexts, shownKeys map[string]bool
}

func newSpeller(g *aot.Graph, numbered bool) *speller {
	return &speller{Graph: g, numbered: numbered, shownValues: map[aot.Value]bool{}, shownTexts: map[string]bool{}, shownKeys: map[string]bool{}}
}

func (s *speller) spell(v aot.Value) string {
	s.depth, s.budget = 0, mostValues
	return s.value(v)
}

func (s *speller) value(v aot.Value) string {
	s.budget--
	if scalar, ok := Scalar(s.Graph, v); ok {
		s.shownValues[v] = true
		return scalar
	}
	kind := s.Kind(v)
	if kind == aot.KindText || kind == aot.KindTemplate {
		return s.text(v)
	}
	if s.depth == deepest || s.budget < 0 {
		return omitted
	}
	s.depth++
	defer func() { s.depth-- }()
	switch kind {
	case aot.KindEnvironment:
		return "process.env"
	case aot.KindParameter:
		return s.parameter(v)
	case aot.KindClosure:
		s.shownValues[v] = true
		f, _ := s.Closure(v)
		return s.function(f)
	case aot.KindRead:
		holder, key, _ := s.Read(v)
		s.shownKeys[key] = true
		return s.holder(holder) + "." + key
	case aot.KindIndex:
		holder, key, _ := s.Index(v)
		return s.holder(holder) + "[" + s.value(key) + "]"
	case aot.KindJoin, aot.KindCapture:
		return s.choices(v)
	case aot.KindCall:
		return s.result(v)
	case aot.KindObject:
		return s.object(v)
	case aot.KindArray:
		return s.array(v)
	}
	return hidden
}

func (s *speller) text(v aot.Value) string {
	text := s.Template(v)
	if short := quote.Shorten(text, longestInline); short != text {
		return quoted(short)
	}
	s.show(v)
	return quoted(text)
}

// show notes that a string or a template was written out.
func (s *speller) show(v aot.Value) {
	s.shownValues[v], s.shownTexts[s.Template(v)] = true, true
	for _, piece := range s.Pieces(v) {
		if text, ok := s.Text(piece); ok {
			s.shownTexts[text] = true
		}
	}
}

func quoted(text string) string {
	if strings.Contains(text, aot.Hole) {
		return "`" + strings.ReplaceAll(text, "\n", `\n`) + "`"
	}
	return strconv.Quote(text)
}

func (s *speller) parameter(v aot.Value) string {
	_, position, _ := s.Parameter(v)
	if position == aot.This {
		return "this"
	}
	return "arg" + strconv.Itoa(position+1)
}

// Name is what an outline calls a function.
func Name(f aot.Function) string { return "f" + strconv.Itoa(int(f)) }

func (s *speller) function(f aot.Function) string {
	switch {
	case f == aot.NoFunction:
		return hidden
	case s.numbered:
		return Name(f)
	}
	return "f"
}

// holder spells what is in front of a dot. An object or an array there has a line of its own, or a hundred members.
func (s *speller) holder(v aot.Value) string {
	switch s.Kind(v) {
	case aot.KindObject, aot.KindArray, aot.KindJoin, aot.KindCapture, aot.KindUndefined:
		return hidden
	}
	return s.value(v)
}

// choices is only of use where some of them are constant.
func (s *speller) choices(v aot.Value) string {
	var spelled []string
	for _, branch := range s.Branches(v) {
		if kind := s.Kind(branch); kind > aot.KindUndefined && kind <= aot.KindArray {
			spelled = append(spelled, s.value(branch))
		} else {
			spelled = append(spelled, hidden)
		}
	}
	spelled = slices.Compact(slices.Sorted(slices.Values(spelled)))
	if len(spelled) == 1 {
		return spelled[0]
	}
	return "(" + strings.Join(spelled, " | ") + ")"
}

// result leaves out the arguments, since the call has a line of its own.
func (s *speller) result(v aot.Value) string {
	call, _ := s.Call(v)
	if call.Method != "" {
		return hidden + "." + call.Method + "()"
	}
	return s.function(call.Function) + "()"
}

func (s *speller) call(call aot.Call) string {
	s.depth, s.budget = 1, mostValues
	var arguments []string
	for _, argument := range call.Arguments {
		arguments = append(arguments, s.value(argument))
	}
	// The compiler passes undefined for each argument that was left out.
	for len(arguments) > 0 && (arguments[len(arguments)-1] == hidden || arguments[len(arguments)-1] == "undefined") {
		arguments = arguments[:len(arguments)-1]
	}
	callee := s.function(call.Function)
	switch {
	case call.Method != "":
		callee, s.shownKeys[call.Method] = s.holder(call.Receiver)+"."+call.Method, true
	case call.Function == aot.NoFunction:
		callee = s.holder(call.Callee)
	}
	if call.New {
		callee = "new " + callee
	}
	return callee + "(" + strings.Join(arguments, ", ") + ")"
}

func (s *speller) object(v aot.Value) string {
	members := s.Members(v)
	return "{" + s.parts(v, len(members), func(i int) string {
		if members[i].Spread {
			return "..." + s.value(members[i].Value)
		}
		s.shownKeys[members[i].Key] = true
		return members[i].Key + ": " + s.value(members[i].Value)
	}) + "}"
}

func (s *speller) array(v aot.Value) string {
	elements := s.Elements(v)
	return "[" + s.parts(v, len(elements), func(i int) string {
		if elements[i].Spread {
			return "..." + s.value(elements[i].Value)
		}
		return s.value(elements[i].Value)
	}) + "]"
}

// parts spells those of an object or an array for as long as the budget lasts.
func (s *speller) parts(whole aot.Value, count int, part func(i int) string) string {
	s.shownValues[whole] = true
	var spelled []string
	for i := range count {
		if s.budget < 0 {
			spelled = append(spelled, omitted)
			break
		}
		spelled = append(spelled, part(i))
	}
	return strings.Join(spelled, ", ")
}
