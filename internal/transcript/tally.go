package transcript

import (
	"cmp"
	"runtime"
	"slices"

	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/table"
)

// listedRebuilds bounds the memory and the output of an inspection. The totals always count every rebuild.
const listedRebuilds = 10_000

const largeTree = 250_000

// tally sums the responseLog, now that every response has its fullest counts.
func (in *inspector) tally() {
	l, result := &in.log, &in.result
	in.tree, in.ancestries = chain.Tree{}, ancestries{}
	if in.mostRows > largeTree {
		runtime.GC() // the result can then use the tree's memory
	}
	versions := make([]VersionSeen, l.versions.Len()+1)
	for number := range versions {
		versions[number] = VersionSeen{Version: versionLabel(l.versions.Text(table.Name(number))), Rows: in.rowsOf[table.Name(number)]}
	}
	hourly := make([]bool, l.responses.Last()+1)
	causes := map[[2]string]int{}
	var found []costed
	for at, r := range l.responses.All() {
		if !r.billed {
			continue
		}
		hourly[at] = r.CacheWrite1h > 0 || r.CacheWrite == 0 && hourly[r.previous]
		c := &result.Conversations[r.conversation]
		c.Responses++
		c.Tokens.add(r.Usage)
		result.Responses++
		result.Tokens.add(r.Usage)
		versions[r.version].Responses++
		rebuild, ok := l.rebuild(r, hourly[r.previous])
		if !ok {
			continue
		}
		found = append(found, costed{at, float32(rebuild.Cost)})
		versions[r.version].add(rebuild)
		key := [2]string{rebuild.Cause, rebuild.Basis}
		if causes[key] == 0 {
			result.Causes = append(result.Causes, CauseTotal{Cause: rebuild.Cause, Basis: rebuild.Basis})
			causes[key] = len(result.Causes)
		}
		result.Causes[causes[key]-1].add(rebuild)
	}
	if !in.options.All && len(found) > listedRebuilds {
		result.UnlistedRebuilds, found = len(found)-listedRebuilds, costliest(found)
	}
	for _, item := range found {
		r := l.responses.At(item.response)
		rebuild, _ := l.rebuild(r, hourly[r.previous])
		rebuild.Version, rebuild.Model = versions[r.version].Version, modelLabel(l.models.Text(r.model))
		c := &result.Conversations[r.conversation]
		c.Rebuilds = append(c.Rebuilds, rebuild)
	}
	if result.Versions = versions[1:]; versions[0].Responses > 0 {
		result.Versions = append(result.Versions, versions[0])
	}
	slices.SortStableFunc(result.Causes, func(a, b CauseTotal) int { return cmp.Compare(b.Cost, a.Cost) })
}

type costed struct {
	response table.Ref
	cost     float32
}

// costliest keeps listedRebuilds items, in their order.
func costliest(items []costed) []costed {
	slices.SortFunc(items, func(a, b costed) int { return cmp.Or(cmp.Compare(b.cost, a.cost), cmp.Compare(a.response, b.response)) })
	items = items[:listedRebuilds]
	slices.SortFunc(items, func(a, b costed) int { return cmp.Compare(a.response, b.response) })
	return items
}
