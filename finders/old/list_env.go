package old

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"

	"ccassay/internal/bytescan"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

const processEnv, definesProperty = "process.env", "defineProperty"

func envKind() Kind {
	return Kind{
		Name:   KindEnv,
		About:  "environment variables",
		read:   readEnv,
		spot:   spotVariable,
		caveat: "It holds the names with a known prefix, whether the program reads them or only passes them on.",
	}
}

// IsOwnVariable reports whether a variable is named for the product rather than for a library or a system.
func IsOwnVariable(name string) bool {
	return strings.HasPrefix(name, "CLAUDE_") || strings.HasPrefix(name, "ANTHROPIC_")
}

func spotVariable(text string) []string {
	prefix, rest, _ := strings.Cut(text[:min(len(text), 100)], "_")
	switch prefix {
	case "CLAUDE", "ANTHROPIC", "AWS", "AZURE", "BASH", "BUN", "CCR", "DISABLE", "ENABLE", "FORCE", "GCLOUD", "GIT", "GITHUB", "GOOGLE", "GRPC",
		"MCP", "NODE", "OTEL", "USE", "VERTEX", "XDG":
		if rest != "" && !strings.HasSuffix(text, "_") && isUpperSnake(text) {
			return []string{text}
		}
	}
	return nil
}

func isUpperSnake(word string) bool {
	for i := range len(word) {
		if c := word[i]; c-'A' >= 26 && (i == 0 || c-'0' >= 10 && c != '_') {
			return false
		}
	}
	return len(word) > 1
}

// variableUse is one place that names a variable.
type variableUse struct {
	name string
	at   jsnav.Node
}

func readEnv(in *Inventory, _ []jsnav.Node, found *tally) error {
	reach, err := reachOfAccessors(in.code)
	if err != nil {
		return err
	}
	uses, err := jsnav.Gather(in.code, func(m *jsnav.Module) []variableUse {
		uses := accessorUses(m, reach[m.Number])
		for _, env := range m.Node(0, len(m.Source)).Words(processEnv) {
			uses = append(uses, membersTaken(env, true)...)
		}
		return uses
	})
	for _, use := range uses {
		found.add(use.name, use.at)
	}
	return err
}

// membersTaken returns the variables that the code around the environment object takes from it.
func membersTaken(env jsnav.Node, followNames bool) []variableUse {
	m := env.Module
	before, next := m.Previous(env.Start), m.Step(env.End)
	if next.Text == "." || next.Text == "?." {
		if next = m.Step(next.End); next.Kind() == jsindex.Word && m.Next(next.End).Text != "(" {
			return []variableUse{{next.Text, m.At(next.Range)}}
		}
	}
	switch {
	case next.Text == "[":
		return constantUse(m.Node(next.Start+1, next.End-1))
	case before.Text == "in":
		return constantUse(m.Node(m.ChainStart(m.Previous(before.Start).End), m.Previous(before.Start).End))
	case before.Text != "=" && before.Text != "??" || next.Kind() != jsindex.Close && next.Text != "," && next.Text != ";":
		return nil
	}
	if before.Text == "??" { // let env = options.env ?? process.env
		if before = m.Previous(m.ChainStart(before.Start)); before.Text != "=" {
			return nil
		}
	}
	var uses []variableUse
	target := m.At(m.StepBack(before.Start).Range)
	members, _ := target.Members()
	for _, member := range members {
		if member.Key != "" {
			uses = append(uses, variableUse{member.Key, m.At(member.KeyRange)})
		}
	}
	if followNames && target.IsName() && !m.IsProperty(target.Start) {
		if alias, ok := target.Definition(); ok && alias.Name.Module == m && !alias.TopLevel {
			for _, use := range alias.Uses() {
				uses = append(uses, membersTaken(use, false)...)
			}
		}
	}
	return uses
}

func constantUse(key jsnav.Node) []variableUse {
	if name := textOf(key); name != "" {
		return []variableUse{{name, key}}
	}
	return nil
}

// accessorUses finds name.VARIABLE, where the name is an accessor that wraps
// the environment, or is passed in and the variable is one of the product's.
func accessorUses(m *jsnav.Module, mayNameAccessor bool) []variableUse {
	var uses []variableUse
	source := m.Source
	seen, otherNames := map[string]bool{}, map[string]bool{}
	accessors := map[jsnav.Node]bool{}
	for at := 0; ; {
		if at = nextCapitalMember(source, at); at+1 >= len(source) {
			return uses
		}
		if source[at]-'A' >= 26 || source[at+1]-'a' < 26 || at < 2 {
			continue
		}
		key := m.Next(at)
		if !isUpperSnake(key.Text) || seen[key.Text] || !mayNameAccessor && !IsOwnVariable(key.Text) {
			continue
		}
		object := m.Previous(at - 1)
		if object.Kind() != jsindex.Word || otherNames[object.Text] || m.IsProperty(object.Start) || !m.InCode(at) {
			continue
		}
		d, _ := m.At(object.Range).Definition()
		accessor, known := accessors[d.Name]
		if !known {
			accessor = d.TopLevel && isAccessor(d.Held())
			accessors[d.Name] = accessor
		}
		if accessor || d.Kind == jsnav.Parameter && IsOwnVariable(key.Text) && !strings.HasPrefix(key.Text, "CLAUDE_AI_") {
			seen[key.Text], uses = true, append(uses, variableUse{key.Text, m.At(key.Range)})
		} else if d.TopLevel {
			otherNames[object.Text] = true
		}
	}
}

// nextCapitalMember returns the offset after the next dot that a capital may follow.
// Dots are too common to stop at each, so it looks at eight bytes at a time.
func nextCapitalMember(source []byte, at int) int {
	const each = bytescan.EachByte
	for ; at+9 <= len(source); at += 8 {
		here, next := binary.LittleEndian.Uint64(source[at:]), binary.LittleEndian.Uint64(source[at+1:])
		// A byte is zero where a dot comes before one of 0x40 to 0x5F.
		misfits := (here ^ '.'*each) | (next&(0xE0*each) ^ 0x40*each)
		if zeros := bytescan.FirstZero(misfits); zeros != 0 {
			return at + bits.TrailingZeros64(zeros)/8 + 1
		}
	}
	if dot := bytes.IndexByte(source[at:], '.'); dot >= 0 {
		return at + dot + 1
	}
	return len(source)
}

// isAccessor recognises the call of a function that makes one.
func isAccessor(value jsnav.Node) bool {
	call, _ := value.Resolve().Call()
	maker, ok := call.Callee.Function()
	return ok && makesAccessor(maker)
}

// makesAccessor recognises a function that defines properties over process.env[name].
func makesAccessor(f jsnav.Function) bool {
	return len(f.Find(processEnv+"[")) > 0 && len(f.Find(definesProperty)) > 0
}

// reachOfAccessors marks the modules that can name an accessor. The libraries
// in the others are full of capital members, which are costly to resolve.
func reachOfAccessors(code *jsnav.Resolver) ([]bool, error) {
	if len(code.Program.Modules) == 1 {
		return []bool{true}, nil
	}
	const reach = 4096
	reads, err := code.FindIf(isNear(0, reach, definesProperty), processEnv+"[")
	if err != nil {
		return nil, err
	}
	for i := range reads {
		for f, ok := reads[i].Enclosing(); ok; f, ok = f.Outer() {
			reads[i] = f.Node
		}
	}
	var homes []*jsnav.Module
	for _, outermost := range functionsAround(reads) {
		if !makesAccessor(outermost) {
			continue
		}
		calls, err := outermost.Callers()
		if err != nil {
			return nil, err
		}
		homes = append(homes, outermost.Module)
		for _, call := range calls {
			homes = append(homes, call.Module)
		}
	}
	return code.Reach(homes...)
}
