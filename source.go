// Package ccassay holds the source of the packages that read releases. What is kept
// between runs is keyed on that source, so that no answer outlives the rules that gave it.
package ccassay

import "embed"

// Source is read only by the commands that use the index of releases.
//
//go:embed bunbundle/*.go bunbundle/*/*.go elfscan/*.go finders/*.go finders/*/*.go finders/*/*/*.go finders/*/*/*.yaml internal/*/*.go internal/*/*/*.go
var Source embed.FS
