package billing

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/quote"
)

// DriftCost says where a changed suffix matters.
const DriftCost = "A changed suffix costs cache on gateways and other upstreams, which take the header as the first block of the prompt. " +
	"It costs none on Anthropic's own API, which strips that block. A changed first message costs cache everywhere: see the resume-prefix check."

// SamplePrompt stands in where the user gives none.
const SamplePrompt = "Please explain the build system of this repo"

// Basis says how the recipe is known.
type Basis string

// The bases.
const (
	Read     Basis = "read"     // from the release's source
	Inferred Basis = "inferred" // the known recipe, with the salt and the indices of a build without source
	Unknown  Basis = "unknown"
)

// Drift is the result of drift. What is unknown, or does not exist, is nil.
type Drift struct {
	Releases   finders.List[finders.Identity] `json:"releases"`
	Basis      Basis                          `json:"basis"`
	HeaderSent *bool                          `json:"header_sent"`
	Recipe     *Recipe                        `json:"recipe"`
	Messages   *MessageList                   `json:"hashed_messages"`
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
	build   *query.Build
	hashing Hashing
}

// Predict works out both headers of a conversation that starts with prompt.
func Predict(b *query.Build, prompt string) (Drift, error) {
	return predict(b, func(p predictor) (fresh, resumed Conversation, err error) {
		switch {
		case p.hashing.Messages == MergedMessages:
			return p.opened(freshOpening(p.build)), p.opened(resumedOpening(p.build)), nil
		case p.hashing.Messages == RawMessages && p.hashing.SkipsMeta || p.hashing.Inferred:
			fresh = p.hash("the first prompt", prompt)
		case p.hashing.Messages == RawMessages:
			fresh = p.opened(resumedOpening(p.build))
		default:
			fresh.Hashed = "unknown: which message is hashed could not be traced"
		}
		return fresh, fresh, nil
	})
}

// PredictFrom works out the headers for two given texts or captured requests.
func PredictFrom(b *query.Build, fresh, resumed Input) (Drift, error) {
	return predict(b, func(p predictor) (Conversation, Conversation, error) {
		first, err := p.given(fresh)
		if err != nil {
			return first, first, err
		}
		second, err := p.given(resumed)
		return first, second, err
	})
}

func predict(b *query.Build, both func(predictor) (fresh, resumed Conversation, err error)) (Drift, error) {
	result := Drift{Releases: finders.List[finders.Identity]{b.Identity}, Basis: Unknown, Cost: DriftCost}
	hashing, unknown := HashingOf(b)
	if unknown != "" {
		result.Reason = "Could not tell: " + string(unknown) + "."
		return result, nil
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
	fresh, resumed, err := both(predictor{b, hashing})
	if err != nil {
		return Drift{}, err
	}
	fresh.Name, resumed.Name = "fresh", "resumed"
	result.Conversations = []Conversation{fresh, resumed}
	result.Fresh, result.Resumed = fresh.Value, resumed.Value
	result.Drifts, result.Reason = explain(fresh, resumed)
	if hashing.Inferred {
		result.Reason += " This is inferred: the build has no source, so it shows the salt and the indices at most. The rest of the recipe, and the choice of message, were assumed."
	}
	return result, nil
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
func (p predictor) opened(start opening, unknown finders.Unknown) Conversation {
	if unknown != "" {
		return Conversation{Hashed: "unknown: " + string(unknown)}
	}
	if slices.Max(p.hashing.Recipe.Indices) >= len(utf16.Encode([]rune(start.Text))) {
		return Conversation{Hashed: "unknown: an index reaches past the fixed text of " + start.What}
	}
	return p.hash(start.What, start.Text)
}

func (p predictor) hash(what, text string) Conversation {
	const shown = 48
	value := p.hashing.Recipe.Value(p.hashing.Version, text)
	return Conversation{Hashed: what, Opening: new(quote.Shorten(text, shown)), Picked: new(p.hashing.Recipe.Pick(text)), Value: &value, Header: new(p.header(value))}
}

// header spells the fields that are always there.
func (p predictor) header(value string) string {
	parts := []string{headerStart + value + ";"}
	fields, unknown := headerFields(p.build)
	more := unknown != ""
	for _, field := range fields {
		if field.When != Always {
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
