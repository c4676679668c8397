package transcript

import "strings"

// UnknownLabel stands for a version, model or reason that is missing, or does not look like one.
const UnknownLabel = "unknown"

// label lets through a name of the kind that a program gives, and no prose or path.
func label(name string) string {
	const longest = 64
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+:@[]"
	if name == "" || len(name) > longest || strings.Trim(name, allowed) != "" {
		return UnknownLabel
	}
	return name
}

func versionLabel(version string) string {
	if version == "" || version[0]-'0' > 9 {
		return UnknownLabel
	}
	return label(version)
}

// modelLabel drops the account or folder that some providers put before a model's name.
func modelLabel(model string) string {
	return label(model[strings.LastIndexAny(model, `/\`)+1:])
}
