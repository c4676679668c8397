package usage

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"ccassay/finders"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// The bases of a cause.
const (
	// Recorded is a cause that the API itself gave.
	Recorded = "recorded"
	// Inferred is a cause that is taken from what changed before the miss.
	Inferred = "inferred"
)

// Unexplained is the cause of a miss before which the transcript shows no change.
const Unexplained = "unexplained"

// Explanation says why the cache missed.
type Explanation struct {
	Cause string `json:"cause"`
	Basis string `json:"basis"`
	// Changes are all that the transcript shows to have changed since the response before, the likeliest cause first.
	Changes finders.List[Change] `json:"changes"`
}

// Change is one thing that can make the cache miss. Detail never holds text of a prompt or a tool.
type Change struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail,omitzero"`
}

// recordedReason returns the API's reason for a miss. Two of its answers say only that it could not tell.
func (l *Log) recordedReason(r *Response) string {
	reason := l.words.Text(r.missReason)
	if reason == "unavailable" || reason == "previous_message_not_found" {
		return ""
	}
	return reason
}

func (j *judge) explain(r *Response) Explanation {
	why := Explanation{Cause: Unexplained, Basis: Inferred}
	if r.previous != 0 {
		why.Changes = j.changes(j.Responses.At(r.previous), r)
	}
	reason := j.recordedReason(r)
	if reason != "" {
		why.Cause, why.Basis = rows.Label(reason), Recorded
	} else if len(why.Changes) > 0 {
		why.Cause = why.Changes[0].Kind
	}
	return why
}

// explainUncached also knows the causes that last, since they hit every response alike.
// brokenAt is the response that began a run of such misses, or 0.
func (j *judge) explainUncached(r *Response, brokenAt table.Ref) Explanation {
	q, why := j.requests.recorded(r.request), j.explain(r)
	switch {
	case r.cacheRequested == cachingOff || q != nil && q.settings.unmarked:
		why.Cause, why.Basis = "caching_off", Inferred
	case why.Basis == Recorded:
	case !j.usesCache[r.Conversation]:
		why.Cause = "never_cached"
	case why.Cause == Unexplained && brokenAt != 0:
		first := j.explain(j.Responses.At(brokenAt))
		// An expiry costs one miss, and cannot explain the next.
		if first.Cause != expiry {
			why.Cause = first.Cause
		}
	}
	return why
}

const expiry = "expiry"

// changeList gathers changes.
type changeList []Change

func (c *changeList) add(happened bool, kind string) {
	if happened {
		*c = append(*c, Change{Kind: kind})
	}
}

// addDetail adds a change unless its detail is empty.
func (c *changeList) addDetail(kind, detail string) {
	if detail != "" {
		*c = append(*c, Change{kind, detail})
	}
}

// changes lists first what loses the whole cache whatever else happened, and then follows the order of the prefix.
func (j *judge) changes(before, r *Response) []Change {
	var list changeList
	list.addDetail(expiry, j.expiry(before, r))
	list.addDetail("model_change", fromTo(&j.Models, before.Model, r.Model, rows.ModelLabel))
	list.addDetail("version_change", fromTo(&j.Versions, before.Version, r.Version, rows.VersionLabel))
	list.add(r.since&compacted != 0, "compaction")

	earlier, later := j.requests.recorded(before.request), j.requests.recorded(r.request)
	// Without both records, the two sides are equal and empty, and so show no change.
	was, is := &settings{}, &settings{}
	if earlier != nil && later != nil {
		was, is = earlier.settings, later.settings
	}
	j.addShapeChanges(&list, was.shape, is.shape)
	if before.speed != r.speed && before.speed != unknownSpeed && r.speed != unknownSpeed {
		list.addDetail("speed_change", map[speed]string{fast: "fast mode turned on", standard: "fast mode turned off"}[r.speed])
	}
	list.addDetail("effort_change", fromTo(&j.words, cmp.Or(was.effort, before.effort), cmp.Or(is.effort, r.effort), effortLabel))
	list.add(was.thinking != is.thinking, "thinking_change")
	list.add(was.toolChoice != is.toolChoice, "tool_choice_change")
	if earlier != nil && later != nil && r.since&compacted == 0 {
		shared := j.requests.sharedMessages(before.request, r.request)
		if shared != unknownCount && shared < earlier.marked {
			list.addDetail("messages_change", fmt.Sprintf("message %d of %d", shared+1, earlier.marked))
		}
	}
	list.add(was.contextManagement != is.contextManagement, "context_management_change")
	list.addDetail("betas_change", betasChange(was.betas, is.betas))
	list.add(r.since&resumed != 0, "resume")
	return list
}

func (j *judge) addShapeChanges(list *changeList, before, after rows.ID) {
	if before == after || before == 0 || after == 0 {
		return
	}
	was, is := j.requests.shapes[before], j.requests.shapes[after]
	if was == nil || is == nil {
		list.add(true, "system_or_tools_change")
		return
	}
	list.addDetail("tools_change", toolsChange(was.Tools, is.Tools))
	list.addDetail("system_change", systemChange(was.System, is.System))
}

// expiry says by how much the cache outlived its lifetime, or returns "".
// The lifetime runs from the start of the request that last used it.
func (j *judge) expiry(before, r *Response) string {
	lifetime, name := 5*time.Minute, "5 minutes"
	if j.states[r.previous].hourly {
		lifetime, name = time.Hour, "an hour"
	}
	from, to := j.start(before), j.start(r)
	gap := time.Duration(to-from) * time.Millisecond
	if from == 0 || gap <= lifetime {
		return ""
	}
	return fmt.Sprintf("%s between requests, cached for %s", gap.Round(time.Second), name)
}

// start is when a response's request was sent, in Unix milliseconds, or 0.
func (l *Log) start(r *Response) int64 {
	q := l.requests.recorded(r.request)
	if q != nil && q.start != 0 {
		return q.start
	}
	return r.Time - int64(r.wait)
}

// fromTo describes a change between two names, or returns "" if they are equal or either is unknown.
func fromTo(names *table.Names, before, after table.Name, label func(string) string) string {
	if before == after || before == 0 || after == 0 {
		return ""
	}
	return label(names.Text(before)) + " to " + label(names.Text(after))
}

// effortLabel lets through the levels that exist, and no other word.
func effortLabel(effort string) string {
	_, err := strconv.ParseUint(effort, 10, 16)
	if err == nil || slices.Contains([]string{"low", "medium", "high", "xhigh", "max"}, effort) {
		return effort
	}
	return "another level"
}

// FollowsUpgrade reports whether another version of Claude Code made the response before this one.
func (l *Log) FollowsUpgrade(r *Response) bool {
	return r.previous != 0 && fromTo(&l.Versions, l.Responses.At(r.previous).Version, r.Version, rows.VersionLabel) != ""
}
