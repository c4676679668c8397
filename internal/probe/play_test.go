package probe

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"ccassay/finders/scenario"
)

func TestAScenarioAcrossMidnightIsPlayedAgain(t *testing.T) {
	for step, want := range map[time.Duration]string{time.Second: "2030-01-01", time.Minute: "2030-01-02"} {
		clock := time.Date(2030, 1, 1, 23, 58, 30, 0, time.UTC)
		s := &stage{Prober: &Prober{}, scenario: &scenario.Scenario{Needs: []string{"no-such-program"}}}
		played, err := s.playWithinOneDay(t.Context(), func() time.Time {
			clock = clock.Add(step)
			return clock
		})
		if err != nil || played.Date != want || played.Skipped != "It needs no-such-program, which is in neither /usr/bin nor /bin." {
			t.Errorf("a clock step of %s: %+v, %v", step, played, err)
		}
	}
}

func TestOnlySecretsAreMasked(t *testing.T) {
	for assignment, want := range map[string]string{
		"ANTHROPIC_API_KEY=abc": dummySecret,
		"github_pat=abc":        dummySecret,
		"MY_APIKEY=abc":         dummySecret,
		"DB_PASSWORD=1234":      dummySecret,
		"ANYTHING=sk-abc":       dummySecret,
		"OTEL_EXPORTER_OTLP_HEADERS=Authorization=a b:c":  dummySecret,
		"ANTHROPIC_CUSTOM_HEADERS=anthropic-beta: x\nA:b": "anthropic-beta: x\nA: " + dummySecret,
		"CLAUDE_CODE_MAX_OUTPUT_TOKENS=64000":             "64000",
		"CLAUDE_CODE_API_KEY_HELPER_TTL_MS=1000":          "1000",
		"ENABLE_TOOL_SEARCH=auto:5":                       "auto:5",
	} {
		var c Configuration
		name, _, _ := strings.Cut(assignment, "=")
		if err := c.SetVariable(assignment); err != nil || c.Env[name] != want {
			t.Errorf("%s gives %q, %v", assignment, c.Env[name], err)
		}
	}
}

func TestTheUserOutranksThePinsAndNotTheAddress(t *testing.T) {
	var c Configuration
	_, err := c.SetSettings([]byte(`{"model":"haiku","env":{"CLAUDE_CODE_USE_BEDROCK":true,"AWS_ENDPOINT_URL":"x","AWS_EC2_METADATA_DISABLED":"false"}}`))
	if err := errors.Join(err, c.SetVariable("ENABLE_TOOL_SEARCH=false")); err != nil {
		t.Fatal(err)
	}
	environment := (&Prober{Configuration: c}).newSession(launch{}, &scenario.Scenario{}).environment(scenario.Run{})
	for _, want := range []string{"ENABLE_TOOL_SEARCH=false", "CLAUDE_CODE_SKIP_BEDROCK_AUTH=1", "AWS_ENDPOINT_URL=" + standInURL, "AWS_EC2_METADATA_DISABLED=true"} {
		if !slices.Contains(environment, want) {
			t.Errorf("%s is not in %q", want, environment)
		}
	}
	if strings.Contains(strings.Join(environment, " "), modelVariable) || string(c.settings) != `{"env":{},"model":"haiku"}` {
		t.Errorf("%q, with the settings %s", environment, c.settings)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte(`{"model":"a","env":{"A_KEY":"b","N":1}}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		var c Configuration
		if _, err := c.SetSettings(file); err == nil && !json.Valid(c.settings) {
			t.Fatalf("the settings became %q", c.settings)
		}
	})
}
