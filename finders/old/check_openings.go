package old

import (
	"errors"
	"strings"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// Opening is the fixed text with which a block that the release adds to a conversation starts.
type Opening struct {
	// What names the block.
	What string
	Text string
}

const reminderTag = "<system-reminder>\n"

// FreshOpening returns the block that comes first in the merged first message of a new conversation.
func (in *Inspection) FreshOpening() (Opening, error) {
	collector, err := in.collector()
	if err != nil {
		return Opening{}, err
	}
	if !collector.registrations["skill_listing"].Found() {
		return Opening{}, errors.New("this release adds no skill listing, so a new conversation opens with whichever attachment its first turn has, if any")
	}
	listing, err := in.opening("the skill listing", "The following skills are")
	listing.Text = reminderTag + listing.Text
	return listing, err
}

// ResumedOpening returns the block that comes first once the conversation has been read back from its transcript.
func (in *Inspection) ResumedOpening() (Opening, error) {
	rule, err := in.saving()
	if err != nil {
		return Opening{}, err
	}
	if rule.saves("skill_listing") {
		return in.FreshOpening()
	}
	return in.opening("the context reminder", reminderTag+"As you answer")
}

// opening finds the literal that starts with marker, and returns its text up to the first slot.
func (in *Inspection) opening(what, marker string) (Opening, error) {
	hits, err := in.code.Find(strings.TrimPrefix(marker, reminderTag))
	if err != nil {
		return Opening{}, err
	}
	for _, hit := range hits {
		if text := literalStart(hit); strings.HasPrefix(text, marker) {
			return Opening{what, text}, nil
		}
	}
	return Opening{}, errors.New("the text of " + what + " was not found")
}

func literalStart(hit jsnav.Node) string {
	literal, ok := hit.Module.LiteralAt(hit.Start)
	if !ok {
		return ""
	}
	text, _, _ := strings.Cut(string(hit.Module.Value(literal)), jsindex.SlotMark)
	return text
}
