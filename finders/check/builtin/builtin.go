// Package builtin holds the checks that come with ccassay, a file for each.
package builtin

import "ccassay/finders/check"

// Checks returns every built-in check, in the order in which they are shown.
func Checks() check.Set {
	return check.Set{
		suffixDrift(),
		resumePrefix(),
		unsavedAttachments(),
		deferredToolsDelta(),
		readStateRebuild(),
		cacheTTLDefault(),
	}
}
