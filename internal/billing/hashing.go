package billing

import (
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

// MessageList says which form of the conversation is hashed.
type MessageList string

// The forms. The empty one is unknown.
const (
	MergedMessages MessageList = "merged" // as sent: attachments moved ahead of the prompt and joined with it
	RawMessages    MessageList = "raw"    // before that
)

// Hashing is how a release makes the suffix of cc_version. It holds no reference to the release's bytes.
type Hashing struct {
	// Sent reports whether there is a billing header.
	Sent bool
	// Recipe is nil in a release that computes no suffix.
	Recipe *Recipe
	// Version is the version that goes into the hash.
	Version   string
	Messages  MessageList
	SkipsMeta bool
	// Inferred is set for a build without source. It shows the salt and the indices at most, and the rest is taken to be as in Known.
	Inferred bool
	Evidence []finders.Evidence
}

// HashingOf reads the suffix's recipe and input, once.
func HashingOf(b *query.Build) (Hashing, finders.Unknown) { return query.Shared(b, findHashing) }

func findHashing(b *query.Build) (Hashing, finders.Unknown) {
	if _, unknown := source.Of(b); unknown != "" {
		return inferHashing(b)
	}
	header, unknown := query.Shared(b, findBillingHeader)
	if unknown != "" {
		return Hashing{}, unknown
	}
	request, unknown := findRequestBuilder(b)
	if unknown != "" {
		if !header.template.Found() && len(header.prefixes) == 0 {
			return Hashing{}, confirmRequestCode(b)
		}
		return Hashing{}, unknown
	}
	hashing := Hashing{Sent: header.template.Found()}
	hashCall, unknown := request.findHashCall(header)
	if unknown != "" || !hashCall.Found() {
		return hashing, unknown
	}
	hasher, unknown := hashing.readRecipe(hashCall.Callee)
	if unknown != "" {
		return Hashing{}, unknown
	}
	hashing.Messages = request.classify(hashCall)
	hashing.Evidence = []finders.Evidence{
		source.Cite(b, "builds the header", header.template),
		source.Cite(b, "computes the suffix", hasher),
		source.Cite(b, "counts the merged messages", request.log.Node),
		source.Cite(b, "hashes this list", hashCall.Node),
	}
	return hashing, ""
}

// requestBuilder is the function that merges a conversation's messages and sends them.
type requestBuilder struct {
	jsnav.Function
	// log is the event that counts the merged messages, and merged is their list.
	log    jsnav.Call
	merged jsnav.Node
}

func findRequestBuilder(b *query.Build) (requestBuilder, finders.Unknown) {
	anchors, unknown := source.Literals(b, "tengu_api_after_normalize", nil)
	if unknown != "" {
		return requestBuilder{}, unknown
	}
	for _, anchor := range anchors {
		log, _ := anchor.CallAround()
		merged, key, _ := log.Argument(1).Member("postNormalizedMessageCount").Property()
		if f, ok := anchor.Enclosing(); ok && key == "length" {
			return requestBuilder{f, log, merged}, ""
		}
	}
	return requestBuilder{}, "the function that builds a request was not found"
}

// confirmRequestCode makes sure that a program with no trace of a header is one that sends requests.
func confirmRequestCode(b *query.Build) finders.Unknown {
	events, unknown := source.Literals(b, "tengu_api_query", nil)
	if unknown == "" && len(events) == 0 {
		return "the code that sends requests was not found"
	}
	return unknown
}

// findHashCall returns the call that turns messages into the suffix. Only a
// release without a header can have none, or hand the suffix to a stub.
func (r requestBuilder) findHashCall(header billingHeader) (jsnav.Call, finders.Unknown) {
	if header.template.Found() {
		origins, unknown := header.suffix().Origins()
		if unknown != "" {
			return jsnav.Call{}, unknown
		}
		// Side queries have a suffix of their own, which is not a conversation's.
		for _, origin := range origins {
			if hashCall, ok := origin.Call(); ok && origin.Module == r.Module && r.Contains(origin.Start) {
				return hashCall, ""
			}
		}
		return jsnav.Call{}, "the call that gives the header its suffix was not found"
	}
	for _, call := range r.Calls() {
		if !call.Callee.IsName() {
			continue
		}
		hashCall, ok := call.Argument(0).Resolve().Call()
		if !ok || len(hashCall.Arguments) != 1 {
			continue
		}
		if _, hashes := hashOf(hashCall.Callee, userMessage("", false)); hashes {
			if source.Evaluator().Call(call.Callee, jseval.Text("suffix")) != jseval.Text("") {
				return jsnav.Call{}, "a suffix is computed, but the header that carries it was not found"
			}
			return hashCall, ""
		}
	}
	return jsnav.Call{}, ""
}

// classify says whether the hashed list is the merged one, or what that is made from.
func (r requestBuilder) classify(hashCall jsnav.Call) MessageList {
	hashed, merged := lastAlias(hashCall.Argument(0)), lastAlias(r.merged)
	d, ok := hashed.Definition()
	made, _ := merged.Definition()
	switch {
	case !ok || !made.Name.Found():
		return ""
	case d.Name == made.Name:
		if hashCall.Start > r.log.Start {
			return MergedMessages
		}
		return ""
	case strings.Contains(d.Key, "PreNormalize"):
		return RawMessages
	}
	for _, value := range made.Assignments() {
		for _, call := range value.Calls() {
			// A list that a call returned could be merged already, unless merging is what comes next.
			maker, prepared := d.Held().Call()
			if call.Callee.IsName() && lastAlias(call.Argument(0)).SameVariable(hashed) && (!prepared || handlesAttachments(call) && !handlesAttachments(maker)) {
				return RawMessages
			}
		}
	}
	return ""
}

func handlesAttachments(call jsnav.Call) bool {
	callee, ok := call.Callee.Function()
	return ok && callee.HasString("attachment")
}

// lastAlias follows a = b for as long as b is a plain name.
func lastAlias(name jsnav.Node) jsnav.Node {
	const longest = 16
	for range longest {
		d, _ := name.Definition()
		if !d.Held().IsName() {
			break
		}
		name = d.Held()
	}
	return name
}
