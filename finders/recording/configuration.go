package recording

import (
	"maps"
	"slices"
)

// Configuration is what the user changed about the way in which a release is run. It holds no key and no token.
type Configuration struct {
	Env      map[string]string `json:"env,omitempty"`
	Model    string            `json:"model,omitempty"`
	Provider string            `json:"provider,omitempty"`
	Driver   string            `json:"driver,omitempty"`
	// Settings is a hash of the settings file, or empty without one.
	Settings string `json:"settings,omitempty"`
}

// Flags spells the configuration for a command line. It has a name for the reader to replace where a file is needed.
func (c Configuration) Flags() []string {
	var flags []string
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		flags = append(flags, "--env", name+"="+c.Env[name])
	}
	for _, flag := range [][]string{{"--model", c.Model}, {"--provider", c.Provider}, {"--driver", c.Driver}} {
		if flag[1] != "" {
			flags = append(flags, flag...)
		}
	}
	if c.Settings != "" {
		flags = append(flags, "--settings", "settings.json")
	}
	return flags
}

// Equal reports whether two configurations run a release alike.
func (c Configuration) Equal(other Configuration) bool {
	return c.Settings == other.Settings && slices.Equal(c.Flags(), other.Flags())
}
