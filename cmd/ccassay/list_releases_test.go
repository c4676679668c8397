//go:build releases

package main

import (
	"slices"
	"testing"
)

func TestListStringsOfACompiledRelease(t *testing.T) {
	if got := len(newRealSession(t).listed("strings", "2.1.358@linux-x64")); got != 401880 {
		t.Errorf("%d strings, want 401880", got)
	}
}

func TestEveryKindIsReadInEveryLayout(t *testing.T) {
	s := newRealSession(t)
	for _, release := range []string{"1.0.128", "2.1.84", "2.1.200@linux-x64", "2.1.242@linux-x64", "2.1.337@win32-x64", "2.1.339@linux-x64", "2.1.358@darwin-arm64"} {
		for kind, name := range map[string]string{
			"env": "ANTHROPIC_API_KEY", "events": "tengu_api_success", "betas": "claude-code-20250219", "models": "claude-sonnet-4-20250514",
			"endpoints": "/v1/messages", "commands": "compact", "flags": "--max-turns", "hooks": "SessionStart",
			"settings": "permissions", "tools": "WebFetch", "attachments": "edited_text_file",
		} {
			if !slices.Contains(s.listed(kind, release), name) {
				t.Errorf("%s of %s lacks %s", kind, release, name)
			}
		}
	}
}
