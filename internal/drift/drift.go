// Package drift predicts the billing header of a fresh and of a resumed
// conversation from the recipe that a release holds.
package drift

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"ccassay/finders"
	"ccassay/finders/old"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/parallel"
	"ccassay/internal/quote"
	"ccassay/internal/suffix"
)

// Cost says where a changed suffix matters.
const Cost = "A changed suffix costs cache on gateways and other upstreams, which take the header as the first block of the prompt. " +
	"It costs none on Anthropic's own API, which strips that block. A changed first message costs cache everywhere: see the resume-prefix check."

// SamplePrompt stands in where the user gives none.
const SamplePrompt = "Please explain the build system of this repo"

// Basis says how the recipe is known.
type Basis string

// The bases.
const (
	Read     Basis = "read"     // from the release's source
	Inferred Basis = "inferred" // the known recipe, whose salt and indices a build without source holds
	Unknown  Basis = "unknown"
)

// Result is the result of drift. What is unknown, or does not exist, is nil.
type Result struct {
	Releases   finders.List[finders.Identity] `json:"releases"`
	Basis      Basis                          `json:"basis"`
	HeaderSent *bool                          `json:"header_sent"`
	Recipe     *suffix.Recipe                 `json:"recipe"`
	Messages   *old.MessageList               `json:"hashed_messages"`
	SkipsMeta  *bool                          `json:"skips_meta_messages"`
	// Fresh and Resumed are whole cc_version values, such as 2.1.84.c8e.
	Fresh         *string                        `json:"fresh"`
	Resumed       *string                        `json:"resumed"`
	Drifts        *bool                          `json:"drifts"`
	Reason        string                         `json:"reason"`
	Conversations finders.List[Conversation]     `json:"conversations"`
	Cost          string                         `json:"cost"`
	Evidence      finders.List[finders.Evidence] `json:"evidence"`
}

// Conversation shows how one of the two values comes about.
type Conversation struct {
	// Name is "fresh" or "resumed".
	Name string `json:"name"`
	// Hashed names the text that is hashed, or says why it is unknown.
	Hashed string `json:"hashed"`
	// Opening is the start of that text.
	Opening *string `json:"opening"`
	Picked  *string `json:"picked"`
	Value   *string `json:"cc_version"`
	// Header has … for what only the run decides.
	Header *string `json:"header"`
}

// predictor is what a release contributes to a prediction.
type predictor struct {
	*old.Inspection
	hashing old.Hashing
}

// Predict works out both headers of a conversation that starts with prompt.
func Predict(code *jsnav.Resolver, prompt string) (Result, error) {
	return predict(code, func(p predictor) (fresh, resumed Conversation, err error) {
		switch {
		case p.hashing.Messages == old.MergedMessages:
			return p.opened(p.FreshOpening()), p.opened(p.ResumedOpening()), nil
		case p.hashing.Messages == old.RawMessages && p.hashing.SkipsMeta || p.hashing.Inferred:
			fresh = p.hash("the first prompt", prompt)
		case p.hashing.Messages == old.RawMessages:
			fresh = p.opened(p.ResumedOpening())
		default:
			fresh.Hashed = "unknown: which message is hashed could not be traced"
		}
		return fresh, fresh, nil
	})
}

// Compare works out the headers for two given texts or captured requests.
func Compare(code *jsnav.Resolver, fresh, resumed Input) (Result, error) {
	return predict(code, func(p predictor) (Conversation, Conversation, error) {
		first, err := p.given(fresh)
		if err != nil {
			return first, first, err
		}
		second, err := p.given(resumed)
		return first, second, err
	})
}

func predict(code *jsnav.Resolver, both func(predictor) (fresh, resumed Conversation, err error)) (Result, error) {
	result := Result{Releases: finders.List[finders.Identity]{code.Program.Identity}, Basis: Unknown, Cost: Cost}
	inspection := old.Inspect(code)
	hashing, err := inspection.Hashing()
	if err != nil {
		return result.unknown(err)
	}
	result.Basis, result.HeaderSent, result.Recipe, result.Evidence = Read, &hashing.Sent, hashing.Recipe, hashing.Evidence
	if hashing.Inferred {
		result.Basis = Inferred
	} else if hashing.Messages != "" {
		result.Messages, result.SkipsMeta = &hashing.Messages, &hashing.SkipsMeta
	}
	if !hashing.Sent {
		result.Drifts, result.Reason = new(false), "This release sends no billing header, so there is nothing to drift."
		return result, nil
	}
	fresh, resumed, err := both(predictor{inspection, hashing})
	if err != nil {
		return Result{}, err
	}
	fresh.Name, resumed.Name = "fresh", "resumed"
	result.Conversations = []Conversation{fresh, resumed}
	result.Fresh, result.Resumed = fresh.Value, resumed.Value
	result.Drifts, result.Reason = explain(fresh, resumed)
	if hashing.Inferred {
		result.Reason += " This is inferred: the build has no source, so the known recipe and choice of message were assumed."
	}
	return result, nil
}

// unknown makes an answer of any error but that of an unreadable file.
func (r Result) unknown(cause error) (Result, error) {
	if errors.Is(cause, parallel.ErrFileChanged) {
		return Result{}, cause
	}
	r.Reason = "Could not tell: " + cause.Error() + "."
	return r, nil
}

func explain(fresh, resumed Conversation) (drifts *bool, reason string) {
	switch {
	case fresh.Value == nil || resumed.Value == nil:
		return nil, "Could not tell what is hashed. Give the texts or the captured requests with --fresh and --resumed."
	case fresh.Picked == nil || resumed.Picked == nil:
		return new(*fresh.Value != *resumed.Value), "These values were sent, but the recipe does not explain both."
	case *fresh.Value != *resumed.Value:
		return new(true), fmt.Sprintf("The suffix drifts: the fresh conversation hashes %s, which gives %q, and the resumed one %s, which gives %q.", fresh.Hashed, *fresh.Picked, resumed.Hashed, *resumed.Picked)
	case *fresh.Picked != *resumed.Picked:
		return new(false), "The suffix is the same by chance: different characters give the same digits."
	case fresh.Hashed == resumed.Hashed && *fresh.Opening == *resumed.Opening:
		return new(false), "The suffix does not drift: both conversations hash " + fresh.Hashed + "."
	}
	return new(false), "The suffix does not drift: both texts have the same characters at the indices."
}

// opened hashes a block of which only the start is known.
func (p predictor) opened(opening old.Opening, err error) Conversation {
	if err != nil {
		return Conversation{Hashed: "unknown: " + err.Error()}
	}
	if slices.Max(p.hashing.Recipe.Indices) >= len(utf16.Encode([]rune(opening.Text))) {
		return Conversation{Hashed: "unknown: an index reaches past the fixed text of " + opening.What}
	}
	return p.hash(opening.What, opening.Text)
}

func (p predictor) hash(what, text string) Conversation {
	const shown = 48
	value := p.hashing.Recipe.Value(p.hashing.Version, text)
	opening := quote.Excerpt([]byte(text[:min(len(text), 2*shown)]), 0, min(len(text), shown), 0)
	if len(opening) < len(text) {
		opening += "…"
	}
	return Conversation{Hashed: what, Opening: &opening, Picked: new(p.hashing.Recipe.Pick(text)), Value: &value, Header: new(p.header(value))}
}

// header spells the fields that are always there.
func (p predictor) header(value string) string {
	parts := []string{headerStart + value + ";"}
	fields, err := p.HeaderFields()
	more := err != nil
	for _, field := range fields {
		if field.When != old.Always {
			more = true
		} else if field.Name != "cc_version" {
			parts = append(parts, field.Name+"=…;")
		}
	}
	if more {
		parts = append(parts, "…")
	}
	return strings.Join(parts, " ")
}
