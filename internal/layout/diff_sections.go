package layout

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders/list"
	"ccassay/internal/history/diff"
	doc "ccassay/reports/document"
)

// noteSections ranks what changed by how much it matters to someone who upgrades.
func noteSections(result diff.Result) []noteSection {
	checks, _ := checkLines(result)
	sections := []noteSection{{title: "Checks", entries: []doc.Delta{checks}, quota: 12}}
	described := func(title, kind string, quota int) noteSection {
		return noteSection{title: title, entries: itemEntries(kind, result.Kinds[kind], false), quota: quota}
	}
	named := func(title, kind string, quota int) noteSection {
		return noteSection{title: title, entries: packedEntries(kind, result.Kinds[kind]), quota: quota}
	}
	tools := described("Tools", list.Tools, 30)
	tools.lead = doc.Paragraph{{Text: "These are definitions. --probe shows which tools are offered.", Style: doc.Dim}}
	model, bundled, others := promptSections(result)
	events := named("Events", list.Events, 1)
	return append(sections,
		named("Models", list.Models, 3), named("Betas", list.Betas, 4), releaseNotes(result, false), releaseNotes(result, true), tools,
		described("Settings", list.Settings, 20), described("Commands", list.Commands, 12), described("Flags", list.Flags, 12), named("Hooks", list.Hooks, 3),
		named("Environment variables", list.Env, 8), named("Endpoints", list.Endpoints, 4), model, gateSection(result.Kinds[list.Gates]),
		named("Attachments", list.Attachments, 2), codeSection(result.Kinds[diff.Code]), bundled, others, events,
	)
}

// releaseNotes puts first the entries that take something away or change it.
func releaseNotes(result diff.Result, late bool) noteSection {
	s := noteSection{title: "The vendor's release notes", quota: 45}
	if late {
		s = noteSection{title: "Late release notes", quota: 12}
		s.lead = doc.Paragraph{{Text: "These are new in the vendor's notes, but " + result.Releases[0].Label + " already has the changes.", Style: doc.Dim}}
	}
	rank := func(note diff.ReleaseNote) int {
		verb, _, _ := strings.Cut(note.Text, " ")
		if strings.HasPrefix(verb, "[") { // for another product, such as [VSCode]
			return 5
		}
		return cmp.Or(map[string]int{"Removed": 1, "Deprecated": 1, "Changed": 1, "Reverted": 1, "Fixed": 3, "Improved": 4}[verb], 2)
	}
	notes := slices.DeleteFunc(slices.Clone(result.ReleaseNotes), func(note diff.ReleaseNote) bool { return note.Late != late })
	slices.SortStableFunc(notes, func(a, b diff.ReleaseNote) int { return rank(a) - rank(b) })
	for _, note := range notes {
		s.entries = append(s.entries, doc.Delta{{Mark: doc.Entry, Text: doc.Paragraph{{Text: note.Version + ": ", Style: doc.Dim}, doc.Say(note.Text)}}})
	}
	return s
}

// packedEntries puts as many names on a line as fit, for the kinds whose names say all that is known.
func packedEntries(kind string, d *diff.KindDiff) (entries []doc.Delta) {
	const width = 300
	for i, names := range [][]string{d.Removed, d.Added} {
		names = slices.Clone(names)
		if kind == list.Env {
			isOthers := func(name string) int { return map[bool]int{false: 1}[list.IsOwnVariable(name)] }
			slices.SortStableFunc(names, func(a, b string) int { return isOthers(a) - isOthers(b) })
		}
		var lines doc.Delta
		used := width
		for _, name := range names {
			used += len(name) + len("`, `")
			if last := len(lines) - 1; used < width {
				lines[last].Text = append(lines[last].Text, doc.Say(", "), doc.Quote(name))
			} else {
				lines, used = append(lines, doc.Line{Mark: []doc.Mark{doc.Removed, doc.Added}[i], Text: doc.Paragraph{doc.Quote(name)}}), len(name)
			}
		}
		if lines != nil {
			entries = append(entries, lines)
		}
	}
	return append(entries, itemEntries(kind, &diff.KindDiff{Changed: d.Changed}, false)...)
}

// gateSection lists gates only where there are few. Their names are code words, and say little.
func gateSection(d *diff.KindDiff) noteSection {
	const few = 5
	s := noteSection{title: "Gates", quota: 6}
	if len(d.Added)+len(d.Removed) <= few {
		s.entries = itemEntries(list.Gates, d, false)
		return s
	}
	s.entries, s.unlisted = itemEntries(list.Gates, &diff.KindDiff{Changed: d.Changed}, false), len(d.Added)+len(d.Removed)
	return s
}

// promptSections sorts the texts by whom they are for. It leaves to the tools and the settings what those show.
func promptSections(result diff.Result) (model, bundled, others noteSection) {
	type owned struct {
		owner string
		entry doc.Delta
	}
	byAudience := map[list.Audience][]owned{}
	add := func(audience list.Audience, owner string, entry doc.Delta) {
		if strings.HasPrefix(owner, diff.ToolDescription) || strings.HasPrefix(owner, diff.ToolSchema) || owner == diff.SettingsSchema {
			return
		}
		if audience == list.Script {
			audience = list.Manual
		}
		// An owner's texts are one entry, so that one tool's many messages do not crowd out the rest.
		entries := byAudience[audience]
		if i := slices.IndexFunc(entries, func(e owned) bool { return e.owner == owner }); i >= 0 && owner != "" && owner != diff.SystemPrompt {
			entries[i].entry = append(entries[i].entry, entry...)
		} else {
			byAudience[audience] = append(entries, owned{owner, entry})
		}
	}
	d := result.Kinds[list.Prompts]
	for _, item := range d.Changed {
		add(item.For, item.Owner, changedEntry(list.Prompts, item, false))
	}
	for i, items := range [][]list.Item{d.RemovedItems, d.AddedItems} {
		for _, item := range items {
			audience, _ := item.Facts.Find(list.FactFor)
			owner, _ := item.Facts.Find(diff.FactOwner)
			add(list.Audience(audience.Text), owner.Text, itemEntry([]doc.Mark{doc.Removed, doc.Added}[i], list.Prompts, item, false))
		}
	}
	section := func(title string, audience list.Audience, quota int) noteSection {
		s, entries := noteSection{title: title, quota: quota}, byAudience[audience]
		slices.SortStableFunc(entries, func(a, b owned) int { return ownerRank(a.owner) - ownerRank(b.owner) })
		for _, next := range entries {
			s.entries = append(s.entries, next.entry)
		}
		return s
	}
	return section("Text for the model", list.ForModel, 30), section("Manuals and scripts", list.Manual, 4), section("Help and messages", list.ForUser, 4)
}

func ownerRank(owner string) int {
	switch owner {
	case diff.SystemPrompt:
		return 0
	case "":
		return 2
	}
	return 1
}

// isNoSentence tells the features that the sections on texts do not show.
func isNoSentence(feature string) bool { return !strings.Contains(feature, " ") }

// codeSection shows a small change whole, and the top of a modest one. Of a large one it lists only functions near a topic.
func codeSection(d *diff.KindDiff) noteSection {
	const few, modest, longestHunk = 12, 50, 60
	s := noteSection{title: "Code", quota: few}
	total := len(d.Changed) + len(d.Added) + len(d.Removed)
	if total > few {
		s.quota = few / 2
	}
	for _, item := range d.Changed {
		if total <= modest || item.Topic != "" && slices.ContainsFunc(slices.Concat(item.Gained, item.Lost), isNoSentence) {
			s.entries = append(s.entries, doc.Delta{functionLine(item)})
		}
		if lines := strings.Split(strings.TrimSuffix(item.Diff, "\n"), "\n"); total <= NoteDiffs && len(lines) <= longestHunk {
			for i, line := range lines {
				lines[i] = doc.Paragraph{doc.Say(line)}.Within(noteWidth)[0].Text
			}
			s.tail = append(s.tail, doc.Code{Language: "diff", Text: strings.Join(lines, "\n")})
		}
	}
	for i, items := range [][]list.Item{d.AddedItems, d.RemovedItems} {
		for _, item := range items {
			if _, hasTopic := item.Facts.Find(diff.FactTopic); total <= modest || hasTopic {
				s.entries = append(s.entries, doc.Delta{loneFunctionLine([]doc.Mark{doc.Added, doc.Removed}[i], item)})
			}
		}
	}
	s.unlisted = total - len(s.entries)
	return s
}

// NoteDiffs is how many functions' diffs a release note can show.
const NoteDiffs = 3
