package probe

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"ccassay/finders/scenario"
	"ccassay/internal/probe/driver"
	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
)

const (
	modelVariable, toolSearchVariable = "ANTHROPIC_MODEL", "ENABLE_TOOL_SEARCH"

	standInURL = "http://" + sandbox.Address
	// These are in the home.
	userSettingsFile, mcpFile = "probe-settings.json", "probe-mcp.json"
)

func (s *Session) provider() scenario.Provider {
	return cmp.Or(s.scenario.Provider, scenario.Provider(s.configuration.Provider))
}

// environment puts the probe's pinned choices first, then the user's, then the scenario's, and last what none of them may change.
func (s *Session) environment(run scenario.Run) []string {
	variables := map[string]string{"LANG": "C.UTF-8"}
	pin := func(choice, name, value string) {
		if !slices.Contains(s.scenario.Unpinned, choice) && !slices.Contains(s.configuration.chosen, name) {
			variables[name] = value
		}
	}
	// Older releases switch tool search off for a custom base URL, and lose the [1m] of a model that nobody named.
	pin(scenario.ToolSearchChoice, toolSearchVariable, "true")
	pin(scenario.ModelChoice, modelVariable, map[bool]string{true: "opus[1m]", false: "opus"}[s.provider() == ""])
	maps.Copy(variables, providerDefaults(s.provider()))
	maps.Copy(variables, s.configuration.Env)
	if s.configuration.Model != "" {
		variables[modelVariable] = s.configuration.Model
	}
	for _, own := range []map[string]string{s.scenario.Env, run.Env} {
		for name, value := range own {
			variables[name] = s.server.Expand(value)
		}
	}
	maps.Copy(variables, providerAddress(s.provider()))
	maps.Copy(variables, map[string]string{
		"HOME": s.home(""), "PATH": "/usr/bin", "SHELL": "/bin/bash",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
		"AWS_EC2_METADATA_DISABLED": "true", "METADATA_SERVER_DETECTION": "none",
	})
	if run.Driver == scenario.Terminal {
		variables["TERM"] = "xterm-256color"
	}
	var environment []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		environment = append(environment, name+"="+variables[name])
	}
	return environment
}

func providerDefaults(provider scenario.Provider) map[string]string {
	switch provider {
	case scenario.Bedrock:
		return map[string]string{"AWS_REGION": "us-east-1"}
	case scenario.Vertex:
		return map[string]string{"CLOUD_ML_REGION": "us-east5", "ANTHROPIC_VERTEX_PROJECT_ID": "demo"}
	}
	return nil
}

// providerAddress sends a provider's requests to the stand-in, with no look-up of credentials.
func providerAddress(provider scenario.Provider) map[string]string {
	switch on := provider.Variable(); provider {
	case scenario.Bedrock:
		return map[string]string{on: "1", "CLAUDE_CODE_SKIP_BEDROCK_AUTH": "1", "ANTHROPIC_BEDROCK_BASE_URL": standInURL, "AWS_ENDPOINT_URL": standInURL}
	case scenario.Vertex:
		return map[string]string{on: "1", "CLAUDE_CODE_SKIP_VERTEX_AUTH": "1", "ANTHROPIC_VERTEX_BASE_URL": standInURL + "/v1"}
	case scenario.Foundry:
		return map[string]string{on: "1", "CLAUDE_CODE_SKIP_FOUNDRY_AUTH": "1", "ANTHROPIC_FOUNDRY_BASE_URL": standInURL, "ANTHROPIC_FOUNDRY_API_KEY": dummySecret}
	}
	return map[string]string{"ANTHROPIC_BASE_URL": standInURL, "ANTHROPIC_API_KEY": dummySecret}
}

func (s *Session) home(name string) string { return path.Join(s.Scratch, driver.HomeFolder, name) }

// flags returns those that every driver needs, and writes the files that they name.
func (s *Session) flags(run scenario.Run) []string {
	flags := map[scenario.Start][]string{
		scenario.New:      {"--session-id", SessionID},
		scenario.Resume:   {"--resume", SessionID},
		scenario.Continue: {"--continue"},
		scenario.Fork:     {"--resume", SessionID, "--fork-session"},
	}[run.Start]
	flags = append(flags, "--permission-mode", "acceptEdits")
	if s.configuration.settings != nil {
		s.put("~/"+userSettingsFile, string(s.configuration.settings))
		flags = append(flags, "--settings", s.home(userSettingsFile))
	}
	if s.declareServers(run, "~/"+mcpFile, false) {
		flags = append(flags, "--mcp-config", s.home(mcpFile))
	}
	s.declareServers(run, ".mcp.json", true)
	allowed := []string{"Bash", "Skill", "Agent", "Task"}
	for _, name := range slices.Sorted(maps.Keys(s.scenario.Servers)) {
		allowed = append(allowed, "mcp__"+name)
	}
	return slices.Concat(flags, []string{"--allowedTools", strings.Join(allowed, ",")}, s.scenario.Flags, run.Flags)
}

// declareServers writes a file of the run's MCP servers that are, or are not, the project's. It reports whether the scenario has any such.
func (s *Session) declareServers(run scenario.Run, file string, inProject bool) (declared bool) {
	type entry struct {
		Command   string   `json:"command"`
		Arguments []string `json:"args"`
	}
	entries := map[string]entry{}
	for name, server := range s.scenario.Servers {
		declared = declared || server.InProject == inProject
		if server.InProject == inProject && !slices.Contains(run.Without, name) {
			relay := sandbox.RelayCommand(standin.MCPPath + name)
			entries[name] = entry{relay[0], relay[1:]}
		}
	}
	if declared {
		encoded, _ := json.Marshal(entries) // strings always encode
		s.put(file, `{"mcpServers":`+string(encoded)+`}`)
	}
	return declared
}

// skipOnboarding answers the questions that the terminal interface asks on its first start.
func (s *Session) skipOnboarding() {
	const stateFile = "~/.claude.json"
	state := map[string]json.RawMessage{}
	if err := json.Unmarshal(s.Files[driver.Place(stateFile)].Data, &state); err != nil || state == nil {
		state = map[string]json.RawMessage{}
	}
	workspace, _ := json.Marshal(s.Path("")) // strings always encode
	state["hasCompletedOnboarding"], state["theme"] = []byte("true"), []byte(`"dark"`)
	state["customApiKeyResponses"] = []byte(`{"approved":["` + dummySecret + `"],"rejected":[]}`)
	state["projects"] = []byte(`{` + string(workspace) + `:{"hasTrustDialogAccepted":true}}`)
	encoded, _ := json.Marshal(state) // each member was valid JSON
	s.put(stateFile, string(encoded))
}
