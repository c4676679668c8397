package list

import (
	"path"
	"strings"

	"ccassay/finders/query"
)

// Audience says whom or what a long text is for.
type Audience string

// The audiences.
const (
	ForModel     Audience = "model"
	ForUser      Audience = "user" // help, errors and descriptions of settings
	Manual       Audience = "manual"
	Script       Audience = "script"
	ReleaseNotes Audience = "release-notes"
)

// IsReleaseNotes recognises the vendor's changelog, which starts with a heading such as "## 2.1.300".
func IsReleaseNotes(text string) bool {
	rest, isHeading := strings.CutPrefix(text, "## ")
	if !isHeading {
		return false
	}
	version, entries, _ := strings.Cut(rest, "\n")
	return strings.Count(version, ".") == 2 && consistsOf(version, digits+".") && strings.Contains(entries, "- ")
}

// audienceOfAsset goes by the file's name, unless that leaves it open.
func audienceOfAsset(name, text string) Audience {
	switch path.Ext(strings.TrimSuffix(name, ".zst")) {
	case ".md":
		return Manual
	case ".txt", "":
		return AudienceOf(text)
	}
	return Script
}

// audienceOfString knows an option's help by where it is passed. A schema's description is
// mostly a setting's or the SDK's, so there only wording that is plainly for the model decides.
func audienceOfString(b *query.Build, s query.String) Audience {
	audience := AudienceOf(s.Text)
	code, unknown := b.Code()
	if audience != ForModel || unknown != "" {
		return audience
	}
	for _, use := range code.UsesOf(s) {
		call, _, passed := use.PassedTo()
		if passed && (call.Method == "option" || call.Method == "description" || call.Method == "describe" && !strings.Contains(s.Text, " you")) {
			return ForUser
		}
	}
	return audience
}

// AudienceOf goes by a text's wording. A model is told what to do about "the user"; a person is told what failed and what to type.
func AudienceOf(text string) Audience {
	const sample, longestPrompt = 3000, 40_000
	head := text[:min(len(text), sample)]
	count := func(cues ...string) (found int) {
		for _, cue := range cues {
			if strings.Contains(head, cue) {
				found++
			}
		}
		return found
	}
	switch {
	case IsReleaseNotes(text):
		return ReleaseNotes
	case strings.HasPrefix(text, "#!") || strings.Count(head, ";\n")+strings.Count(head, "{\n")+strings.Count(head, "\n//") > max(strings.Count(head, "\n")/5, 2):
		return Script
	case len(text) > longestPrompt || strings.HasPrefix(text, "---\nname:"),
		len(text) > sample && strings.HasPrefix(text, "# ") && strings.Count(text, "```")+strings.Count(text, "---|") > 2:
		return Manual
	}
	toModel := 2*count("the user", "The user", "You are ", "this tool", "This tool", "system-reminder", "IMPORTANT", "your response", "your reply", "your answer", "the person") +
		count("Do not ", "do not ", "Don't ", "NEVER", "Never ", "MUST", "You ", " tool", "\n## ", "\n- ", "**", "Use this", "Use it", "subagent", "your turn", " call ")
	toUser := 2*count("@internal", "Usage: ", "`claude ", "your administrator", "your admin", "Claude Code ", "Run /", "run /", "Defaults to", "managed settings", "When true", "the CLI", "the host", "older CLI") +
		count("Claude ", " --", "default", "ailed", "ould not", "ouldn't", "bsent", "setting", "nvironment variable", "again", "omitted", "client", "ignored", "emitted")
	if toModel > toUser {
		return ForModel
	}
	return ForUser
}
