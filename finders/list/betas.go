package list

import (
	"strings"
	"time"

	"ccassay/finders/query"
)

func betasKind() Kind {
	return spelledKind(Betas, "beta headers", "A name does not show that the header is ever sent.", mayHoldDate, spotBetas)
}

func mayHoldDate(text string) bool {
	return len(text) > len(time.DateOnly) && text[len(text)-1]-'0' < 10 && strings.Contains(text, "-20")
}

// spotBetas also reads a header's value, which joins several with commas.
func spotBetas(text string) []string {
	if !mayHoldDate(text) {
		return nil
	}
	var betas []string
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		if isBeta(part) {
			betas = append(betas, part)
		} else if part != query.Slot {
			return nil
		}
	}
	return betas
}

func isBeta(text string) bool {
	layout := "-" + time.DateOnly
	if strings.HasPrefix(text, "claude-code-") && len(text) == len("claude-code-20060102") {
		layout = "-20060102"
	}
	if len(text) <= len(layout) || text[0]-'a' >= 26 || !consistsOf(text, lowerCase+digits+"-") {
		return false
	}
	feature, date := text[:len(text)-len(layout)], text[len(text)-len(layout):]
	_, err := time.Parse(layout, date)
	// The cloud providers' API versions are spelled the same way.
	return err == nil && feature != "bedrock" && feature != "vertex"
}
