package old

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/suffix"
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
	Recipe *suffix.Recipe
	// Version is the version that goes into the hash.
	Version   string
	Messages  MessageList
	SkipsMeta bool
	// Inferred is set for a build without source that holds the known recipe's salt and indices.
	Inferred bool
	Evidence []finders.Evidence
}

// Hashing reads the suffix's recipe and input. The error says why they are unknown.
func (in *Inspection) Hashing() (Hashing, error) { return in.hashing() }

func (in *Inspection) findHashing() (Hashing, error) {
	d := &draft{release: in.code.Program.Argument}
	if !in.code.Program.HasSource() {
		return in.inferHashing(d)
	}
	header, err := in.header()
	if err != nil {
		return Hashing{}, err
	}
	request, err := in.findRequestBuilder()
	if err != nil {
		if !header.template.Found() && len(header.prefixes) == 0 {
			return Hashing{}, in.confirmRequestCode()
		}
		return Hashing{}, err
	}
	hashing := Hashing{Sent: header.template.Found()}
	hashCall, err := request.findHashCall(header)
	if err != nil || !hashCall.Found() {
		return hashing, err
	}
	d.cite("builds the header", header.template)
	hasher, err := hashing.readRecipe(hashCall.Callee)
	if err != nil {
		return Hashing{}, err
	}
	hashing.Messages = request.classify(hashCall)
	d.cite("computes the suffix", hasher)
	d.cite("counts the merged messages", request.log.Node)
	d.cite("hashes this list", hashCall.Node)
	hashing.Evidence = d.Evidence
	return hashing, nil
}

func (in *Inspection) inferHashing(d *draft) (Hashing, error) {
	p := in.code.Program
	traces := append(knownRecipeTraces(), headerPrefix)
	unread := in.readTraces(traces, d)
	if len(d.Facts) == 0 {
		return Hashing{}, unread
	}
	if len(d.Evidence) < len(traces) || p.Version == "" {
		return Hashing{}, errors.New("the build has no source, and does not hold all of the known salt, the known indices, the header's prefix and a version")
	}
	return Hashing{Sent: true, Recipe: new(suffix.Known()), Version: p.Version, Inferred: true, Evidence: d.Evidence}, nil
}

// requestBuilder is the function that merges a conversation's messages and sends them.
type requestBuilder struct {
	jsnav.Function
	// log is the event that counts the merged messages, and merged is their list.
	log    jsnav.Call
	merged jsnav.Node
}

func (in *Inspection) findRequestBuilder() (requestBuilder, error) {
	anchors, err := in.stringLiterals("tengu_api_after_normalize", 0)
	if err != nil {
		return requestBuilder{}, err
	}
	for _, anchor := range anchors {
		log, _ := anchor.CallAround()
		merged, key, _ := log.Argument(1).Member("postNormalizedMessageCount").Property()
		if f, ok := anchor.Enclosing(); ok && key == "length" {
			return requestBuilder{f, log, merged}, nil
		}
	}
	return requestBuilder{}, errors.New("the function that builds a request was not found")
}

// confirmRequestCode makes sure that a program with no trace of a header is one that sends requests.
func (in *Inspection) confirmRequestCode() error {
	events, err := in.stringLiterals("tengu_api_query", 0)
	if err == nil && len(events) == 0 {
		return errors.New("the code that sends requests was not found")
	}
	return err
}

// findHashCall returns the call that turns messages into the suffix. Only a
// release without a header can have none, or hand the suffix to a stub.
func (r requestBuilder) findHashCall(header billingHeader) (jsnav.Call, error) {
	if header.template.Found() {
		origins, err := header.suffix().Origins()
		if err != nil {
			return jsnav.Call{}, err
		}
		// Side queries have a suffix of their own, which is not a conversation's.
		for _, origin := range origins {
			if hashCall, ok := origin.Call(); ok && origin.Module == r.Module && r.Contains(origin.Start) {
				return hashCall, nil
			}
		}
		return jsnav.Call{}, errors.New("the call that gives the header its suffix was not found")
	}
	for _, call := range callsIn(r.Node) {
		hashCall, ok := call.Argument(0).Resolve().Call()
		if !ok || len(hashCall.Arguments) != 1 {
			continue
		}
		if _, hashes := hashOf(hashCall.Callee, userMessage("", false)); hashes {
			if jseval.New().Call(call.Callee, jseval.Text("suffix")) != jseval.Text("") {
				return jsnav.Call{}, errors.New("a suffix is computed, but the header that carries it was not found")
			}
			return hashCall, nil
		}
	}
	return jsnav.Call{}, nil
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
		for _, call := range callsIn(value) {
			// A list that a call returned could be merged already, unless merging is what comes next.
			maker, prepared := d.Held().Call()
			if sameVariable(lastAlias(call.Argument(0)), hashed) && (!prepared || handlesAttachments(call) && !handlesAttachments(maker)) {
				return RawMessages
			}
		}
	}
	return ""
}

func handlesAttachments(call jsnav.Call) bool {
	callee, ok := call.Callee.Function()
	return ok && hasString(callee.Node, "attachment")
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

func userMessage(text string, isMeta bool) jseval.Value {
	message := jseval.Object(map[string]jseval.Value{"role": jseval.Text("user"), "content": jseval.Text(text)})
	return jseval.Object(map[string]jseval.Value{"type": jseval.Text("user"), "isMeta": jseval.Bool(isMeta), "message": message})
}

func hashOf(hasher jsnav.Node, messages ...jseval.Value) (jseval.Digest, bool) {
	return jseval.New().Call(hasher, jseval.List(messages...)).Digest()
}

// The recipe is read off what the code feeds its hash for a text whose characters all differ.
const (
	firstSample  = '\u4E00'
	sampleLength = 8192
)

func isSample(r rune) bool { return firstSample <= r && r < firstSample+sampleLength }

// readRecipe returns the function that feeds the hash.
func (h *Hashing) readRecipe(hasher jsnav.Node) (jsnav.Node, error) {
	sample := make([]rune, sampleLength)
	for i := range sample {
		sample[i] = firstSample + rune(i)
	}
	full, _ := hashOf(hasher, userMessage(string(sample), false))
	empty, _ := hashOf(hasher, userMessage("", false))
	afterMeta, ok := hashOf(hasher, userMessage("", true), userMessage(string(sample), false))
	start := strings.IndexFunc(full.Input, isSample)
	if !ok || start < 0 {
		return jsnav.Node{}, errors.New("the function that computes the suffix could not be followed")
	}
	if full.Algorithm != "sha256" || full.Encoding != "hex" || full.Length < 0 {
		return jsnav.Node{}, fmt.Errorf("the suffix is not the start of a hexadecimal SHA-256, but made from %s in %s", full.Algorithm, full.Encoding)
	}
	recipe := suffix.Recipe{Salt: full.Input[:start], Length: full.Length}
	h.Version = strings.TrimLeftFunc(full.Input[start:], isSample)
	for _, picked := range strings.TrimSuffix(full.Input[start:], h.Version) {
		recipe.Indices = append(recipe.Indices, int(picked-firstSample))
	}
	fallbacks := strings.TrimSuffix(strings.TrimPrefix(empty.Input, recipe.Salt), h.Version)
	recipe.Fallback = fallbacks[:len(fallbacks)/len(recipe.Indices)]
	if h.Version == "" || slices.ContainsFunc([]rune(h.Version), isSample) || empty.Input != recipe.Salt+recipe.Pick("")+h.Version {
		return jsnav.Node{}, errors.New("the suffix is not made of a salt, picked characters and the version")
	}
	h.Recipe, h.SkipsMeta = &recipe, afterMeta.Input == full.Input
	return full.In, nil
}
