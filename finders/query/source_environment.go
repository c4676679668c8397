package query

import (
	"bytes"
	"cmp"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

const processEnv, definesProperty = "process.env", "defineProperty"

func (c sourceCode) Environment(isVariable func(name string) bool) ([]VariableRead, finders.Unknown) {
	reach, unknown := c.reachOfAccessors()
	if unknown != "" {
		return nil, unknown
	}
	return jsnav.Gather(c.resolver, func(m *jsnav.Module) []VariableRead {
		reads := capitalMembers(m, reach[m.Number], isVariable)
		for _, environment := range m.Node(0, len(m.Source)).Words(processEnv) {
			reads = append(reads, readsOf(environment, true)...)
		}
		return reads
	})
}

func namedRead(name string, at jsnav.Node) VariableRead {
	return VariableRead{Name: name, Location: sourceValue{at}.Location()}
}

func computedRead(key jsnav.Node) []VariableRead {
	return []VariableRead{{Key: sourceValue{key}, Location: sourceValue{key}.Location()}}
}

// readsOf returns the variables that the code around the environment object takes from it.
func readsOf(environment jsnav.Node, followNames bool) []VariableRead {
	m := environment.Module
	if key := environment.Subscript(); key.Found() {
		return computedRead(key)
	}
	before, next := m.Previous(environment.Start), m.Step(environment.End)
	switch key := m.Step(next.End); {
	case (next.Text == "." || next.Text == "?.") && key.Kind() == jsindex.Word && m.Next(key.End).Text != "(":
		return []VariableRead{namedRead(key.Text, m.At(key.Range))}
	case before.Text == "in":
		return computedRead(m.Node(m.ChainStart(m.Previous(before.Start).End), m.Previous(before.Start).End))
	case next.Kind() != jsindex.Close && next.Text != "," && next.Text != ";":
		return nil
	case before.Text == "??": // let env = options.env ?? process.env
		before = m.Previous(m.ChainStart(before.Start))
	}
	if before.Text != "=" {
		return nil
	}
	return readsThrough(m.At(m.StepBack(before.Start).Range), followNames)
}

// readsThrough returns what is read by way of the pattern or local name that the environment is assigned to.
func readsThrough(target jsnav.Node, followNames bool) (reads []VariableRead) {
	m := target.Module
	members, _ := target.Members()
	for _, member := range members {
		if member.Key != "" {
			reads = append(reads, namedRead(member.Key, m.At(member.KeyRange)))
		}
	}
	if !followNames || !target.IsName() || m.IsProperty(target.Start) {
		return reads
	}
	if alias, ok := target.Definition(); ok && alias.Name.Module == m && !alias.TopLevel {
		for _, use := range alias.Uses() {
			reads = append(reads, readsOf(use, false)...)
		}
	}
	return reads
}

// IsUpperSnake reports a word that is written like THE_NAME of an environment variable.
func IsUpperSnake(word string) bool {
	for i := range len(word) {
		if c := word[i]; c-'A' >= 26 && (i == 0 || c-'0' >= 10 && c != '_') {
			return false
		}
	}
	return len(word) > 1
}

// capitalMembers finds holder.VARIABLE, where the holder is an accessor that wraps the
// environment or a member named env, or else is local and isVariable accepts the name.
func capitalMembers(m *jsnav.Module, mayNameAccessor bool, isVariable func(string) bool) []VariableRead {
	var reads []VariableRead
	seen, isAccessor := map[string]bool{}, map[jsnav.Node]bool{}
	for at := nextCapitalMember(m.Source, 0); at < len(m.Source); at = nextCapitalMember(m.Source, at) {
		key := m.Next(at)
		if !IsUpperSnake(key.Text) || seen[key.Text] {
			continue
		}
		holder := m.Previous(at - 1)
		if m.Source[at-2] == '?' {
			holder = m.Previous(at - 2)
		}
		namedEnv := holder.Text == "env" && m.IsProperty(holder.Start) && m.Next(key.End).Text != "="
		accepted := isVariable(key.Text)
		if !namedEnv && !accepted && !mayNameAccessor || holder.Kind() != jsindex.Word || !m.InCode(at) {
			continue
		}
		var d jsnav.Definition
		if !m.IsProperty(holder.Start) {
			d, _ = m.At(holder.Range).Definition()
		}
		if _, known := isAccessor[d.Name]; !known {
			isAccessor[d.Name] = d.TopLevel && holdsAccessor(d.Held())
		}
		if namedEnv || isAccessor[d.Name] || accepted && d.Name.Found() && !d.TopLevel && m.Next(key.End).Text != "=" {
			seen[key.Text], reads = true, append(reads, namedRead(key.Text, m.At(key.Range)))
		}
	}
	return reads
}

// nextCapitalMember returns the offset of the next word that follows a dot and starts with a capital and no small letter.
func nextCapitalMember(source []byte, at int) int {
	for at = max(at, 1); ; {
		dot := bytes.IndexByte(source[at:], '.')
		at += dot + 1
		if dot < 0 || at+1 >= len(source) {
			return len(source)
		}
		if source[at]-'A' < 26 && source[at+1]-'a' >= 26 {
			return at
		}
	}
}

// holdsAccessor recognises the call of a function that makes one.
func holdsAccessor(value jsnav.Node) bool {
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
func (c sourceCode) reachOfAccessors() ([]bool, finders.Unknown) {
	if len(c.resolver.Program.Modules) == 1 {
		return []bool{true}, ""
	}
	const reach = 4096
	reads, unknown := c.resolver.FindIf(jsnav.Near(reach, definesProperty), processEnv+"[")
	var own []int
	for i := range reads {
		own = append(own, reads[i].Module.Number)
		for f, ok := reads[i].Enclosing(); ok; f, ok = f.Outer() {
			reads[i] = f.Node
		}
	}
	var accessors []jsnav.Definition
	for _, outermost := range jsnav.FunctionsAround(reads) {
		if !makesAccessor(outermost) {
			continue
		}
		calls, unreadable := outermost.Callers()
		unknown = cmp.Or(unknown, unreadable)
		for _, call := range calls {
			if accessor, ok := call.AssignedTo(); ok && accessor.TopLevel {
				accessors = append(accessors, accessor)
			}
		}
	}
	modules, unreadable := c.resolver.Reach(accessors...)
	if unreadable != "" {
		return nil, unreadable
	}
	for _, number := range own {
		modules[number] = true
	}
	return modules, unknown
}
