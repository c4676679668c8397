package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/quote"
)

// text answers for a text and for a regular expression.
func (j judge) text(c *condition) answer { return j.sighting(c.patterns[0]) }

func (j judge) sighting(pattern query.Pattern) answer {
	name, matches := either(pattern.IsRegex, "a match of ", "")+quoted(pattern.Text), j.plan.find(j.Build, pattern)
	again := finders.Evidence{Command: quote.Command(slices.Concat([]string{"compare", j.Build.Argument}, pattern.Flags())...)}
	switch {
	case matches.Unknown != "":
		return answerOf(inDoubt, name+" is not known to be there or not: "+string(matches.Unknown))
	case matches.Absent():
		again.Note = "no match in the " + string(matches.Basis)
		return answerOf(fails, "the release lacks "+name, again)
	}
	return answerOf(holds, "the release holds "+name, j.cite(fmt.Sprintf("match 1 of %d in the %s", matches.Count, matches.Basis), matches.First[0]))
}

func (j judge) cite(note string, match query.Match) finders.Evidence {
	const margin = 40
	return j.Build.Cite(note, match.Location, match.Excerpt(margin))
}

// inventory is a list, by name.
type inventory struct {
	list.Listing
	items map[string]list.Item
	// facts has the name of each fact that any item has.
	facts []string
}

func (j judge) inventory(kind string) inventory {
	return once(j.Build, kind, func() inventory {
		kinds, _ := list.Select(kind) // validation has seen to the name
		listed := inventory{Listing: kinds[0].List(j.Build), items: map[string]list.Item{}}
		for item := range listed.Items {
			listed.items[item.Name] = item
			for _, fact := range item.Facts {
				if !slices.Contains(listed.facts, fact.Name) {
					listed.facts = append(listed.facts, fact.Name)
				}
			}
		}
		return listed
	})
}

func (j judge) item(c *condition) answer {
	kind, name := string(c.Item.Kind), string(c.Item.Name)
	listed := j.inventory(kind)
	item, isListed := listed.items[name]
	again := finders.Evidence{Note: "not listed", Command: quote.Command("list", kind, j.Build.Argument, "-m", name)}
	if !isListed {
		if doubt := j.mayOverlook(listed, c.patterns[0]); doubt != "" {
			return answerOf(inDoubt, quoted(name)+" may be among the "+kind+": "+doubt)
		}
		return answerOf(fails, "the list of "+kind+" lacks "+quoted(name), again)
	}
	again.Note, again.Location, again.Excerpt = either(listed.BySpelling, "listed by its spelling", "listed"), item.Location, name
	if c.Item.Fact == "" {
		return answerOf(holds, "the list of "+kind+" has "+quoted(name), again)
	}
	subject := "the " + quote.Shorten(string(c.Item.Fact), longestQuote) + " of " + quoted(name)
	fact, hasFact := item.Facts.Find(string(c.Item.Fact))
	switch {
	case !slices.Contains(listed.facts, string(c.Item.Fact)):
		return answerOf(inDoubt, subject+" is not known: in this release the "+kind+" have "+either(listed.facts == nil, "no facts", "only "+strings.Join(listed.facts, ", ")), again)
	case hasFact && !fact.Known():
		return answerOf(inDoubt, subject+" is "+fact.Text, again)
	case !hasFact && !j.Build.HasSource():
		return answerOf(inDoubt, subject+" was not found, and "+string(query.NoSource), again)
	case !hasFact:
		return answerOf(fails, subject+" is not set", again)
	}
	return answerOf(truthOf(c.Item.Equals == nil || factEquals(fact, *c.Item.Equals)), subject+" is "+quote.Shorten(fact.Text, longestQuote), again)
}

// factEquals accepts any of the values that a fact has in several places, and a string with or without its quotes.
func factEquals(fact finders.Fact, wanted value) bool {
	return slices.ContainsFunc(append(strings.Split(fact.Text, " | "), fact.Text), func(text string) bool {
		return sameValue(text, wanted) || text == strconv.Quote(string(wanted)) || wanted == "true" && text == "yes" || wanted == "false" && text == "no"
	})
}

// mayOverlook says why a list could lack an item that the release has. It never can if the release does not spell the name.
func (j judge) mayOverlook(listed inventory, name query.Pattern) string {
	matches := j.plan.find(j.Build, name)
	isName := func(m query.Match) bool { return m.StandsAlone() && !m.InSentence() }
	sibling := map[string]string{list.Gates: list.Events, list.Events: list.Gates}[listed.Kind]
	const stillSpelled = "the list lacks it, but the release spells it"
	switch {
	case matches.Absent(), matches.Found() && matches.Basis == query.BasisAssets && j.Build.Incomplete() == "":
		return ""
	case listed.Unknown != "":
		return string(listed.Unknown)
	case sibling != "" && j.inventory(sibling).items[name.Text].Name != "":
		return ""
	case !j.Build.HasSource():
		return either(matches.Found(), stillSpelled, string(matches.Unknown))
	case matches.Count <= mostSpellings && !slices.ContainsFunc(matches.First, isName):
		return ""
	case sibling != "" || listed.Kind == list.Env || listed.Unresolved > 0: // such a name can be passed along before it is used
		return stillSpelled
	}
	return ""
}

// users is the functions that use a text, each with its first such match.
type users struct {
	functions []query.Function
	matches   map[query.Function]query.Match
	// partial says why there could be more.
	partial finders.Unknown
}

func (j judge) users(pattern query.Pattern) users {
	type key struct {
		plan *plan
		text string
	}
	return once(j.Build, key{j.plan, pattern.Text}, func() users {
		matches, found := j.plan.find(j.Build, pattern), users{matches: map[query.Function]query.Match{}}
		if matches.Count > len(matches.First) {
			found.partial = finders.Unknown(fmt.Sprintf("%s is in more than %d places", quoted(pattern.Text), mostUses))
		}
		for _, match := range matches.First {
			functions, unknown := j.Build.Users(match)
			if unknown != "" {
				return users{partial: unknown}
			}
			for _, function := range functions {
				if _, known := found.matches[function]; !known {
					found.functions, found.matches[function] = append(found.functions, function), match
				}
			}
		}
		return found
	})
}

func (j judge) function(c *condition) answer {
	var sightings []answer
	var names []string
	for _, pattern := range c.patterns {
		sightings, names = append(sightings, j.sighting(pattern)), append(names, quoted(pattern.Text))
	}
	if all := join(sightings, fails); all.truth != holds {
		return all
	}
	texts := strings.Join(names, " and ")
	shared := slices.Clone(j.users(c.patterns[0]).functions)
	var doubt finders.Unknown
	if !j.Build.HasSource() {
		doubt = query.NoSource + ", and its machine code does not show every use of a string"
	}
	for _, pattern := range c.patterns {
		found := j.users(pattern)
		shared = slices.DeleteFunc(shared, func(f query.Function) bool { return found.matches[f].In == nil })
		if found.partial != "" {
			doubt = found.partial
		}
	}
	switch {
	case len(shared) == 0 && doubt != "":
		return answerOf(inDoubt, "no function was seen to use "+texts+": "+string(doubt))
	case len(shared) == 0:
		return answerOf(fails, "no one function uses "+texts, join(sightings, fails).grounds[0].evidence...)
	}
	var evidence []finders.Evidence
	for _, pattern := range c.patterns {
		evidence = append(evidence, j.cite("one of its texts", j.users(pattern).matches[shared[0]]))
	}
	return answerOf(holds, "one function uses "+texts, append(evidence, j.Build.Cite("the function", shared[0].Location(), shared[0].Value().Excerpt()))...)
}
