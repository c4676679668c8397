package jsdiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ccassay/internal/js/jsprint"
)

// Renaming pairs the names of an old and a new piece one to one. The old piece
// is then spelled with the new names, so a poor pairing can lengthen a diff, but
// cannot hide a change among the names that the piece declares.
type Renaming struct {
	before, after *Piece
	partners      alignment
	newName       map[Name]Name
	oldName       map[Name]Name
	// Redefined lists the paired names whose definitions differ, as the new release spells them.
	Redefined []string
}

// PairNames works out which names of one piece are which of another.
func PairNames(before, after *Piece) *Renaming {
	r := &Renaming{
		before: before, after: after, partners: align(before.shapes, after.shapes),
		newName: map[Name]Name{}, oldName: map[Name]Name{},
	}
	oldPrints, newPrints := before.fingerprints(), after.fingerprints()
	// Only their definitions can show that two names from outside have changed places.
	newOwners := soleOwners(newPrints)
	for fingerprint, name := range soleOwners(oldPrints) {
		if partner, ok := newOwners[fingerprint]; ok {
			r.pair(name, partner)
		}
	}
	for _, names := range r.candidates() {
		// Outside a function, where a statement declares a name is the bundler's choice.
		if before.isFunction && before.borrows(names[0]) != after.borrows(names[1]) {
			continue
		}
		if r.pair(names[0], names[1]) && oldPrints[names[0]] != newPrints[names[1]] {
			r.Redefined = append(r.Redefined, strings.Clone(names[1].Text))
		}
	}
	slices.Sort(r.Redefined)
	return r
}

func soleOwners(prints map[Name]string) map[string]Name {
	owners, shared := map[string]Name{}, []string{""}
	for name, fingerprint := range prints {
		if _, taken := owners[fingerprint]; taken {
			shared = append(shared, fingerprint)
		}
		owners[fingerprint] = name
	}
	for _, fingerprint := range shared {
		delete(owners, fingerprint)
	}
	return owners
}

// candidates lists the pairs of names that stand in the same positions, most often first.
func (r *Renaming) candidates() [][2]Name {
	var pairs [][2]Name
	votes := map[[2]Name]int{}
	for i, j := range r.partners {
		if j >= 0 && r.before.lexemes[i].Name.Text != "" {
			names := [2]Name{r.before.lexemes[i].Name, r.after.lexemes[j].Name}
			votes[names]++
			if votes[names] == 1 {
				pairs = append(pairs, names)
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]Name) int { return cmp.Compare(votes[b], votes[a]) })
	return pairs
}

func (r *Renaming) pair(before, after Name) bool {
	if r.newName[before].Text != "" || r.oldName[after].Text != "" {
		return false
	}
	r.newName[before], r.oldName[after] = after, before
	return true
}

// respelled returns the old piece in the new release's names and escapes.
func (r *Renaming) respelled() []byte {
	inUse := map[string]bool{}
	for _, lexeme := range r.after.lexemes {
		inUse[cmp.Or(lexeme.Name.Text, lexeme.Shape)] = true
	}
	var out []byte
	end := 0
	for i, lexeme := range r.before.lexemes {
		out, end = append(out, r.before.text[end:lexeme.Start]...), lexeme.End
		if !r.isImplied(i, inUse) && !r.isImplied(i-1, inUse) {
			out = append(out, r.spelling(i, inUse)...)
		}
	}
	return append(out, r.before.text[end:]...)
}

// isImplied reports whether the old piece has a key at i that, after renaming, is written as part of {key}.
func (r *Renaming) isImplied(i int, inUse map[string]bool) bool {
	if i < 0 || i+2 >= len(r.partners) || r.before.shapes[i+1] != ":" || r.spelling(i+2, inUse) != r.before.shapes[i] {
		return false
	}
	if j := r.partners[i]; j >= 0 {
		return r.after.lexemes[j].Empty()
	}
	return r.before.lexemes[i].Empty()
}

// spelling returns token i of the old piece as the new release would write it.
func (r *Renaming) spelling(i int, inUse map[string]bool) string {
	const gone = "_old"
	var partner lexeme
	lexeme := r.before.lexemes[i]
	if j := r.partners[i]; j >= 0 {
		partner = r.after.lexemes[j]
	}
	switch renamed := r.newName[lexeme.Name]; {
	case lexeme.Name.Text == "" && !partner.Empty():
		return string(r.after.text[partner.Start:partner.End])
	case lexeme.Name.Text == "" && lexeme.Empty():
		return strings.TrimPrefix(lexeme.Shape, "`")
	case lexeme.Name.Text == "":
		return string(r.before.text[lexeme.Start:lexeme.End])
	case renamed.Text == "" && inUse[lexeme.Name.Text]:
		return lexeme.Name.Text + gone
	case renamed.Text == partner.Name.Text && renamed != partner.Name: // another variable of the same spelling
		return renamed.Text + gone
	default:
		return cmp.Or(renamed.Text, lexeme.Name.Text)
	}
}

// OldName returns the partner of a name in the new piece, if it has one.
func (r *Renaming) OldName(name Name) Name { return r.oldName[name] }

// Diff returns the hunks of a unified diff, or nothing if only names differ.
func (r *Renaming) Diff() (string, error) {
	return lineDiff(r.before.layOut(r.respelled()), r.after.layOut(r.after.text))
}

// layOut leaves as it is what cannot be read as code on its own.
func (p *Piece) layOut(text []byte) string {
	var out strings.Builder
	if !p.code.Found() || jsprint.Write(&out, text) != nil {
		return string(text) + "\n"
	}
	return out.String()
}

func lineDiff(before, after string) (string, error) {
	const contextLines = 3
	oldLines, newLines := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	var edits []udiff.Edit
	start, end, next := 0, 0, 0
	for i, j := range append(align(oldLines, newLines), len(newLines)) {
		if j < 0 {
			end += len(oldLines[i])
			continue
		}
		if end > start || j > next {
			edits = append(edits, udiff.Edit{Start: start, End: end, New: strings.Join(newLines[next:j], "")})
		}
		if i < len(oldLines) {
			end += len(oldLines[i])
		}
		start, next = end, j+1
	}
	unified, err := udiff.ToUnified("old", "new", before, edits, contextLines)
	return strings.TrimPrefix(unified, "--- old\n+++ new\n"), err
}
