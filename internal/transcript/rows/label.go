package rows

import "strings"

// UnknownLabel stands for a version, model or reason that is missing, or does not look like one.
const UnknownLabel = "unknown"

// Label lets through a name of the kind that a program gives, and no prose or path.
func Label(name string) string {
	const longest = 64
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+:@[]"
	if name == "" || len(name) > longest || strings.Trim(name, allowed) != "" {
		return UnknownLabel
	}
	return name
}

// VersionLabel is Label for a version, which starts with a digit.
func VersionLabel(version string) string {
	if version == "" || version[0]-'0' > 9 {
		return UnknownLabel
	}
	return Label(version)
}

// ModelLabel drops the account or folder that some providers put before a model's name.
func ModelLabel(model string) string {
	return Label(model[strings.LastIndexAny(model, `/\`)+1:])
}
