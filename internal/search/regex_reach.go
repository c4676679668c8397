package search

import "unicode/utf8"

// Anchors returns texts of which every match holds one, or none. Unlike Required, it spells out small classes, such as the cases of (?i)limit.
func (r *Regex) Anchors() [][]byte {
	if r.plan.literals == nil {
		return nil
	}
	return r.plan.literals.needles
}

// ReadsOnly reports whether every ASCII character that the expression can consume, or look at, is one that allowed accepts.
func (r *Regex) ReadsOnly(allowed func(byte) bool) bool {
	for _, side := range [][]shape{r.plan.left, r.plan.right} {
		for _, part := range side {
			for b := range byte(utf8.RuneSelf) {
				if part.admits(b) && !allowed(b) {
					return false
				}
			}
		}
	}
	return true
}
