package scenario

import "strings"

// IsReserved reports an environment variable that only the probe may set: one that
// says where requests go, who is logged in, or where the release keeps its files.
func IsReserved(variable string) bool {
	name := strings.ToUpper(variable)
	for _, part := range []string{"BASE_URL", "ENDPOINT_URL", "UNIX_SOCKET", "METADATA_", "OAUTH", "_FILE_DESCRIPTOR"} {
		if strings.Contains(name, part) {
			return true
		}
	}
	switch name {
	case "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "HOME", "PATH", "SHELL", "CLAUDE_CONFIG_DIR", "ANTHROPIC_FOUNDRY_RESOURCE":
		return true
	}
	return strings.HasPrefix(name, "CLAUDE_CODE_SKIP_") && strings.HasSuffix(name, "_AUTH")
}

// Variable names the environment variable that turns the provider on.
func (p Provider) Variable() string { return "CLAUDE_CODE_USE_" + strings.ToUpper(string(p)) }

// IsVariableName reports whether an environment variable can have that name.
func IsVariableName(name string) bool {
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}
