package conversation

import (
	"strings"
	"testing"

	"ccassay/finders/scenario"
)

func TestTheConstantsAreThoseOfTheScenario(t *testing.T) {
	s, err := scenario.Builtin(Scenario)
	if err != nil {
		t.Fatal(err)
	}
	fresh := s.Runs[0].Steps[0]
	if fresh.Prompt != FirstPrompt || s.Runs[1].Steps[0].Prompt != ResumePrompt || len(fresh.Replies) != ScriptedCalls {
		t.Fatalf("%+v", s)
	}
	for i, name := range EditedFiles() {
		if edit := string(fresh.Replies[2+i].Input); !strings.Contains(edit, name) || !strings.Contains(edit, EditedLine) {
			t.Errorf("the edit of %s is %s", name, edit)
		}
	}
}
