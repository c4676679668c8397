package standin

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ccassay/finders/recording"
	"ccassay/finders/scenario"
	"ccassay/internal/messages"
)

const toolSearch = "ToolSearch"

// thread is a queue of replies, and how far it has got.
type thread struct {
	cue     string
	step    int
	isMain  bool
	replies []scenario.Reply
	// scripted counts the replies that the scenario states. A closing one can follow them.
	scripted int
	// taken counts the replies that requests have asked for, and sent those that have gone out as far as they ever will.
	taken, sent int
	// asked is set once any request has had this thread's cue.
	asked bool
	// closedBy is the serial of the request that got the last reply.
	closedBy int
}

func threadsOf(steps []scenario.Step) (threads []*thread) {
	add := func(t thread) {
		t.scripted = len(t.replies)
		if t.scripted == 0 || !endsTurn(t.replies[t.scripted-1]) {
			t.replies = append(slices.Clip(t.replies), closingReply())
		}
		threads = append(threads, &t)
	}
	for i, step := range steps {
		if step.MainCue() != "" {
			add(thread{cue: step.MainCue(), step: i, isMain: true, replies: step.Replies})
		}
		for _, agent := range step.Agents {
			add(thread{cue: agent.Cue, step: i, replies: agent.Replies})
		}
	}
	return threads
}

func closingReply() scenario.Reply { return scenario.Reply{Block: scenario.Block{Say: new("Done.")}} }

func endsTurn(reply scenario.Reply) bool {
	calls := slices.ContainsFunc(reply.Content(), func(b scenario.Block) bool { return b.Call != "" })
	return reply.Always || reply.Cut == scenario.CutStall || !calls && reply.Load == nil && reply.Status == 0 && reply.Cut == "" && reply.Stop == ""
}

func (t *thread) unused() int {
	if t.isMain && !t.asked {
		return len(t.replies)
	}
	return max(t.scripted-t.taken, 0)
}

// threadOf returns the thread whose cue stands last in what is not the assistant's, or nil.
func (r *runState) threadOf(request messages.Request) *thread {
	for _, block := range slices.Backward(request.Messages) {
		if block.Role == "assistant" {
			continue
		}
		var found *thread
		end := 0
		for _, t := range r.threads {
			// Of two steps with one cue, the later takes over when it is entered.
			at := strings.LastIndex(block.Text, t.cue)
			if at >= 0 && (at+len(t.cue) > end || at+len(t.cue) == end && t.step <= r.step) {
				found, end = t, at+len(t.cue)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// next takes the thread's next reply, if there is a thread and it has one left.
func (t *thread) next(offersSearch bool) (scenario.Reply, bool) {
	if t == nil {
		return scenario.Reply{}, false
	}
	t.asked = true
	for t.taken < len(t.replies) {
		reply := t.replies[t.taken]
		t.taken++
		if reply.Load == nil || offersSearch {
			return reply, true
		}
	}
	last := t.replies[len(t.replies)-1]
	return last, last.Always
}

// script chooses the reply to a request of the conversation, whose thread can be nil, and notes what the scenario expects of the request.
func (s *Server) script(t *thread, request messages.Request, sent *recording.Request, answer *response) {
	s.learn(request, sent.Model)
	offersSearch := request.Offers(toolSearch)
	reply, isScripted := t.next(offersSearch)
	if isScripted {
		sent.Step = t.step + 1 // a turn that the release starts by itself can come before the driver gets to its step
	}
	step := s.run.steps[sent.Step-1]
	intended := step.Intended
	if !offersSearch {
		intended = slices.Concat(intended, step.IntendedWithoutToolSearch)
	}
	for _, kind := range intended {
		sent.Intended = append(sent.Intended, recording.BreakKind(kind))
	}
	if !isScripted {
		return
	}
	taken := t.taken
	answer.Reply, answer.sent = s.spellOut(reply, sent.Serial), func() { t.sent, t.closedBy = max(t.sent, taken), sent.Serial }
	sent.Error = reply.Status
	if t.isMain {
		sent.Follows, sent.Parent = s.follows, max(sent.Parent, s.cut)
		if reply.Cut != "" {
			s.cut = sent.Serial
		} else if reply.Status == 0 && answer.isQuotable() {
			s.follows = sent.Serial
		}
	}
}

var agentID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`agentId: ([\w-]+)`) })

// learn takes from a request the values that a scenario can refer to, and whether its calls succeeded.
func (s *Server) learn(request messages.Request, model string) {
	s.values["model"] = model
	for _, result := range request.ToolResults() {
		if result.Failed && slices.ContainsFunc(s.witnesses, func(w recording.Witness) bool { return w.Call == result.Call }) {
			s.run.isOffScript = true
		}
		if match := agentID().FindStringSubmatch(result.Text); match != nil {
			s.values["agent"] = match[1]
		}
	}
}

// spellOut gives a reply all its blocks, each as it will be sent, and makes a witness of each call.
func (s *Server) spellOut(reply scenario.Reply, serial int) scenario.Reply {
	written := reply.Content()
	if reply.Load != nil {
		query := jsonString("select:" + strings.Join(reply.Load, ","))
		written = []scenario.Block{{Call: toolSearch, Input: scenario.JSON(`{"query":` + query + `}`)}}
	}
	reply.Block, reply.Blocks = scenario.Block{}, nil
	values, room := maps.Clone(s.values), maxRequestBytes
	for _, block := range written {
		for n := 1; n <= max(block.Times, 1) && room > 0; n++ {
			values["n"] = strconv.Itoa(n)
			spelled := block
			spelled.Input = scenario.JSON(scenario.Expand(cmp.Or(string(block.Input), "{}"), values))
			spelled.Say, spelled.Think = marked(block.Say, serial, values), marked(block.Think, serial, values)
			if block.Call != "" && !block.MayFail && reply.Cut == "" {
				s.witnesses = append(s.witnesses, recording.Witness{From: serial + 1, Call: callID(serial, len(reply.Blocks)), Tool: block.Call})
			}
			reply.Blocks = append(reply.Blocks, spelled)
			room -= len(contentOf(spelled, "").whole)
		}
	}
	return reply
}

// Mark is the word by which a reply can be known in a later request, and on a screen.
func Mark(serial int) string { return markPrefix + strconv.Itoa(serial) }

const markPrefix = "reply-"

// marked leaves a blank text blank.
func marked(text *string, serial int, values map[string]string) *string {
	if text == nil || strings.TrimSpace(*text) == "" {
		return text
	}
	return new(scenario.Expand(*text, values) + " (" + Mark(serial) + ")")
}

func callID(serial, block int) string { return "toolu_" + Mark(serial) + "_" + strconv.Itoa(block) }

// quotedReplies returns the serial in each reply that a request holds.
func quotedReplies(request messages.Request) (serials []int) {
	for _, block := range request.Messages {
		words := cmp.Or(block.Call, block.Text)
		at := strings.LastIndex(words, markPrefix)
		if block.Role != "assistant" || at < 0 {
			continue
		}
		digits := words[at+len(markPrefix):]
		serial, err := strconv.Atoi(strings.TrimSuffix(digits, strings.TrimLeft(digits, "0123456789")))
		if err == nil {
			serials = append(serials, serial)
		}
	}
	return slices.Compact(serials)
}
