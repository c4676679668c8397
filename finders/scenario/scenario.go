// Package scenario describes conversations to hold with a release: what the user
// does, and what the stand-in for the API answers. A scenario is data, written
// in YAML. All that it names happens inside the sandbox, so one from a stranger is safe to play.
package scenario

import (
	"cmp"
	"strconv"
	"time"
)

// Workspace is the folder in which a release is started.
const Workspace = "/probe/work"

// Scenario is one conversation, over one or more runs of a release.
type Scenario struct {
	// Name is the file's name for a built-in scenario. Any other must state it.
	Name string `yaml:"name,omitempty"`
	// About says in one sentence what happens.
	About string `yaml:"about,omitempty"`
	// Needs names the programs, besides a shell, that the sandbox must hold.
	Needs []string `yaml:"needs,omitempty"`
	// Driver is used where neither a run nor the user names one. It is SDK if empty.
	Driver   Driver   `yaml:"driver,omitempty"`
	Provider Provider `yaml:"provider,omitempty"`
	// Unpinned names the choices that the probe leaves to the release: ModelChoice and ToolSearchChoice.
	Unpinned []string          `yaml:"unpinned,omitempty"`
	Env      map[string]string `yaml:"env,omitempty"`
	Flags    []string          `yaml:"flags,omitempty"`
	// Files are in the workspace or, if the name starts with ~/, in the home.
	Files map[string]string `yaml:"files,omitempty"`
	// Settings become the user's settings.json.
	Settings JSON `yaml:"settings,omitempty"`
	// Setup is a shell script that runs in the workspace before the first run.
	Setup   string               `yaml:"setup,omitempty"`
	Servers map[string]MCPServer `yaml:"mcp,omitempty"`
	// Occasion lists texts without which the scenario does not apply, such as a tool's name.
	Occasion []string `yaml:"occasion,omitempty"`
	// Waits is about how long the release sits idle, so that the longest waits can be started first.
	Waits time.Duration `yaml:"waits,omitempty"`
	Runs  []Run         `yaml:"runs"`
}

// The choices that the probe pins, so that scenarios mean the same in every release.
const (
	ModelChoice      = "model"
	ToolSearchChoice = "tool-search"
)

// Driver is the way in which prompts reach a release.
type Driver string

// The drivers.
const (
	Print    Driver = "print"    // one prompt, as the argument of -p
	SDK      Driver = "sdk"      // lines of JSON on stdin and stdout
	Terminal Driver = "terminal" // keys typed at the interactive interface
)

// Provider is the cloud whose API the stand-in speaks. It is empty for the Claude API.
type Provider string

// The providers.
const (
	Bedrock Provider = "bedrock"
	Vertex  Provider = "vertex"
	Foundry Provider = "foundry"
)

// Providers lists them.
func Providers() []Provider { return []Provider{Bedrock, Vertex, Foundry} }

// MCPServer is a scripted server of the Model Context Protocol.
type MCPServer struct {
	Instructions string    `yaml:"instructions,omitempty"`
	Tools        []MCPTool `yaml:"tools,omitempty"`
	// InProject declares the server in the workspace's .mcp.json, where otherwise --mcp-config does.
	InProject bool `yaml:"in_project,omitempty"`
	// Delay is how long the server takes to start.
	Delay time.Duration `yaml:"delay,omitempty"`
}

// MCPTool is a tool of an MCPServer.
type MCPTool struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description,omitempty"`
	// Hidden keeps the tool off the list until another toggles it.
	Hidden bool `yaml:"hidden,omitempty"`
	// Toggles names a tool that a call of this one adds to the list or drops from it.
	Toggles string `yaml:"toggles,omitempty"`
}

// Start is the way in which a run finds its conversation.
type Start string

// The starts.
const (
	New      Start = "new"
	Resume   Start = "resume"
	Continue Start = "continue"
	Fork     Start = "fork"
)

// Run is one process of the release.
type Run struct {
	// Start is New for the first run and Resume for the others, if it is empty.
	Start  Start  `yaml:"start,omitempty"`
	Driver Driver `yaml:"driver,omitempty"`
	// Baseline starts the release of --baseline, and not the one under test.
	Baseline bool              `yaml:"baseline,omitempty"`
	Env      map[string]string `yaml:"env,omitempty"`
	Flags    []string          `yaml:"flags,omitempty"`
	// Files are written before the release starts.
	Files map[string]string `yaml:"files,omitempty"`
	// Without names the MCP servers that this run is not given, and Hold those that stay silent until a step connects them.
	Without []string `yaml:"without,omitempty"`
	Hold    []string `yaml:"hold,omitempty"`
	Steps   []Step   `yaml:"steps"`
}

// RunName names the run with that index: fresh, resumed, resumed2 and so on.
func RunName(index int) string {
	switch index {
	case 0:
		return "fresh"
	case 1:
		return "resumed"
	}
	return "resumed" + strconv.Itoa(index)
}

// StartOf says how the run with that index starts.
func (s *Scenario) StartOf(index int) Start {
	if index == 0 {
		return cmp.Or(s.Runs[0].Start, New)
	}
	return cmp.Or(s.Runs[index].Start, Resume)
}
