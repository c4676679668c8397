package assay

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/billing"
	"ccassay/internal/transcript"
)

// Drift is the result of drift.
type Drift struct {
	billing.Drift
	// Transcript is set where the prompt came from one.
	Transcript *Recorded `json:"transcript,omitempty"`
}

// Recorded is what a transcript shows that bears on a prediction.
type Recorded struct {
	Versions finders.List[string] `json:"versions"`
	// SameRelease says whether the release is one of Versions.
	SameRelease    bool                                `json:"same_release"`
	Causes         finders.List[transcript.CauseTotal] `json:"rebuild_causes"`
	UncachedCauses finders.List[transcript.CauseTotal] `json:"uncached_causes"`
}

// DriftOf predicts the headers of a recorded conversation, which must have a
// FirstPrompt. Of the prompt it keeps only the picked characters.
func DriftOf(b *query.Build, conversation *transcript.Inspection) (Drift, error) {
	prediction, err := billing.Predict(b, *conversation.FirstPrompt)
	for i, c := range prediction.Conversations {
		if c.Opening != nil && strings.HasPrefix(*conversation.FirstPrompt, strings.TrimSuffix(*c.Opening, "…")) {
			prediction.Conversations[i].Opening = nil
		}
	}
	recorded := Recorded{Causes: conversation.Causes, UncachedCauses: conversation.UncachedCauses}
	for _, seen := range conversation.Versions {
		recorded.Versions = append(recorded.Versions, seen.Version)
	}
	recorded.SameRelease = slices.Contains(recorded.Versions, b.Version)
	return Drift{prediction, &recorded}, err
}
