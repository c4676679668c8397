package diff

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/history/code"
)

// The owners of texts. Those that end in a space are followed by a name.
const (
	SystemPrompt    = "system prompt"
	ToolDescription = "description of tool "
	ToolSchema      = "input of tool "
	ownerTool       = "tool "
	ownerCommand    = "/"
	ownerAgent      = "agent "
	SettingsSchema  = "settings"
)

// owner is what a text belongs to. audience is empty where the owner has texts for both the model and the user.
type owner struct {
	name     string
	audience list.Audience
}

// owners names texts by the tool, command or agent that leads to them.
type owners struct {
	code.Owners
	names []owner
}

func findOwners(s *side) *owners {
	if s.program == nil {
		return nil
	}
	// Texts lie a step or two from their owner. Further on come helpers that everything uses.
	const near, far = 2, 3
	o := &owners{}
	var roots []code.Root
	add := func(value query.Value, reach int, name string, audience list.Audience) {
		if value != nil && value.Found() {
			roots, o.names = append(roots, code.Root{Value: value, Reach: reach}), append(o.names, owner{name, audience})
		}
	}
	for tool := range s.listing(list.Tools).Items {
		if tool.Definition != nil {
			add(tool.Definition.Member("prompt"), far, ToolDescription+tool.Name, list.ForModel)
			add(tool.Definition.Member("inputSchema"), near, ToolSchema+tool.Name, list.ForModel)
		}
		add(tool.Definition, near, ownerTool+tool.Name, "")
	}
	for command := range s.listing(list.Commands).Items {
		if command.Definition != nil {
			add(command.Definition.Member("getPromptForCommand"), far, ownerCommand+command.Name, list.ForModel)
		}
		add(command.Definition, 1, ownerCommand+command.Name, "")
	}
	for setting := range s.listing(list.Settings).Items {
		add(setting.Definition, 1, SettingsSchema, list.ForUser)
	}
	program, _ := s.Code()
	agents, _ := program.ObjectsWith("getSystemPrompt")
	for _, agent := range agents {
		if name := query.TextOf(agent.Member("agentType")); name != "" {
			add(agent, near, ownerAgent+name, list.ForModel)
		}
	}
	sectionsReach := far + 1
	if !s.HasSource() {
		sectionsReach = far // inlining makes each step longer
	}
	for _, sections := range systemPromptSections(program) {
		add(sections, sectionsReach, SystemPrompt, list.ForModel)
	}
	o.Owners = s.program.Owners(roots)
	return o
}

// systemPromptSections returns the array that lists them, which is known by the mark that it sets between the cached part and the rest.
func systemPromptSections(program query.Code) (arrays []query.Value) {
	mentions, _ := program.Mentions("__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__")
	for _, mention := range mentions {
		for _, use := range append(mention.Uses(), mention) {
			if _, key, stored := use.StoredIn(); stored && key == "" {
				if builder, ok := use.Enclosing(); ok {
					arrays = append(arrays, builder.Value())
				}
			}
		}
	}
	return arrays
}

// of returns the owner of a text, if one owner is nearest to it, or one tool in several ways.
func (o *owners) of(at finders.Location) owner {
	if o == nil {
		return owner{}
	}
	roots := o.Of(at)
	if len(roots) == 0 {
		return owner{}
	}
	first := o.names[roots[0]]
	subject := func(named owner) string { return named.name[strings.LastIndexByte(named.name, ' ')+1:] }
	if slices.ContainsFunc(roots, func(r int) bool { return subject(o.names[r]) != subject(first) }) {
		return owner{}
	}
	return first
}

// addDescriptions gives the tools the edits of their descriptions.
func addDescriptions(tools *KindDiff, prompts KindDiff) {
	add := func(ownerName string, at finders.Location, edits ...Edit) {
		name, isDescription := strings.CutPrefix(ownerName, ToolDescription)
		if !isDescription || slices.Contains(tools.Added, name) || slices.Contains(tools.Removed, name) {
			return
		}
		i := slices.IndexFunc(tools.Changed, func(tool ChangedItem) bool { return tool.Name == name })
		if i < 0 {
			i, tools.Changed = len(tools.Changed), append(tools.Changed, ChangedItem{Name: name, Location: at})
		}
		// A description can quote the schema's, whose edits the facts show.
		tool := &tools.Changed[i]
		for _, edit := range edits {
			if !slices.ContainsFunc(tool.Facts, func(f FactChange) bool {
				return strings.Contains(f.Before, edit.Deleted) && strings.Contains(f.After, edit.Inserted) && strings.Contains(f.After, edit.Before)
			}) {
				tool.Edits = append(tool.Edits, edit)
			}
		}
	}
	for _, prompt := range prompts.Changed {
		add(prompt.Owner, prompt.Location, prompt.Edits...)
	}
	for _, prompt := range prompts.AddedItems {
		owner, _ := prompt.Facts.Find(FactOwner)
		add(owner.Text, prompt.Location, Edit{Inserted: prompt.Text})
	}
	for _, prompt := range prompts.RemovedItems {
		owner, _ := prompt.Facts.Find(FactOwner)
		add(owner.Text, prompt.Location, Edit{Deleted: prompt.Text})
	}
	slices.SortStableFunc(tools.Changed, func(a, b ChangedItem) int { return strings.Compare(a.Name, b.Name) })
}
