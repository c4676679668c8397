package show

import (
	"cmp"
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/js/jsdiff"
	"ccassay/internal/parallel"
)

const (
	// mostCompared is how many places of each release can be paired.
	mostCompared = 500
	// comparedSize is the least size of a place that is compared: only the changed lines are printed.
	comparedSize = 256 << 10
	// leastLikeness is the share of tokens below which two places are not versions of each other.
	leastLikeness = 0.5
)

// PlaceStatus says what became of a place.
type PlaceStatus string

// The statuses.
const (
	PlaceSame    PlaceStatus = "same" // but for names
	PlaceChanged PlaceStatus = "changed"
	PlaceOnlyOld PlaceStatus = "only_old"
	PlaceOnlyNew PlaceStatus = "only_new"
)

// PlaceChange is one place in two releases.
type PlaceChange struct {
	Status PlaceStatus `json:"status"`
	Old    *Snippet    `json:"old"`
	New    *Snippet    `json:"new"`
	// Diff holds unified hunks, with the old code spelled in the new release's names.
	Diff string `json:"diff"`
	// Redefined lists the names that the place uses and whose own definitions differ.
	Redefined finders.List[string] `json:"redefined"`
}

// Difference is the result of show for two releases.
type Difference struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	// Searches has one element for each release.
	Searches []Search `json:"searches"`
	// Changed is nil where code cannot be compared; Reason then says why.
	Changed     *bool                     `json:"changed"`
	Reason      string                    `json:"reason,omitempty"`
	Places      finders.List[PlaceChange] `json:"places"`
	Omitted     int                       `json:"omitted"`
	Definitions finders.List[PlaceChange] `json:"definitions"`
}

// Diff compares what surrounds a pattern in two releases.
func Diff(before, after *query.Build, pattern query.Pattern, options Options) (Difference, error) {
	programs := [2]*query.Build{before, after}
	result := Difference{Releases: []finders.Identity{before.Identity, after.Identity}, Searches: make([]Search, len(programs))}
	reach := extent{Size: max(options.Size, comparedSize), Compares: true}
	if before.Basis() != after.Basis() {
		reach = options.reach()
	}
	var places [2][]*lexed
	err := parallel.For(len(programs), func(i int) error {
		matches, err := reach.find(programs[i], pattern, mostCompared)
		if err == nil && matches.omitted > 0 {
			err = fmt.Errorf("the pattern matches in more than %d places in %s, too many to compare; make it more specific", mostCompared, programs[i].Label)
		}
		for j := 0; j < len(matches.places) && err == nil; j++ {
			places[i] = append(places[i], lexPlace(matches.places[j]))
		}
		result.Searches[i] = matches.Search
		return err
	})
	if err != nil {
		return Difference{}, err
	}
	c := comparison{programs: programs, reach: reach}
	result.Places, err = c.changes(pairPlaces(places[0], places[1]))
	if err != nil {
		return Difference{}, err
	}
	result.Definitions, err = c.follow(options.Follow)
	if err != nil {
		return Difference{}, err
	}
	result.conclude(options.Limit)
	return result, nil
}

// conclude puts what differs first, and keeps limit places.
func (d *Difference) conclude(limit int) {
	differs := func(change PlaceChange) bool { return change.Status != PlaceSame }
	switch oldBasis, newBasis := d.Searches[0].Basis, d.Searches[1].Basis; {
	case oldBasis != newBasis:
		d.Reason = "Only one of the releases has source, so its code cannot be compared with the other's."
	case cmp.Or(d.Searches[0].CodeUnknown, d.Searches[1].CodeUnknown) != "":
		d.Reason = "Neither release has source, so only strings are compared."
	case oldBasis == query.BasisStrings:
		d.Reason = "Neither release has source, so this compares what the functions use, and not their conditions or arithmetic."
	case len(d.Places) == 0:
		d.Reason = "Neither program holds the pattern."
	default:
		d.Changed = new(slices.ContainsFunc(d.Places, differs))
	}
	rank := map[PlaceStatus]int{PlaceChanged: 0, PlaceOnlyNew: 1, PlaceOnlyOld: 1, PlaceSame: 2}
	slices.SortStableFunc(d.Places, func(a, b PlaceChange) int { return cmp.Compare(rank[a.Status], rank[b.Status]) })
	d.Omitted = max(len(d.Places)-limit, 0)
	d.Places = d.Places[:len(d.Places)-d.Omitted]
}

// lexed is a place with its tokens.
type lexed struct {
	Place
	*jsdiff.Piece
}

func (p Place) isCompiled() bool { return p.Kind == PlaceString || p.Kind == PlaceUses }

func lexPlace(place Place) *lexed { return &lexed{place, place.piece()} }

// renaming is a new place, and how its names were spelled before.
type renaming struct {
	after *lexed
	*jsdiff.Renaming
}

// pairPlaces pairs the most alike first. A place without a partner has nil beside it.
func pairPlaces(before, after []*lexed) [][2]*lexed {
	type candidate struct {
		i, j     int
		likeness float64
	}
	newTokens := make([]jsdiff.TokenPairs, len(after))
	for j, place := range after {
		newTokens[j] = place.TokenPairs()
	}
	var candidates []candidate
	for i, place := range before {
		oldTokens := place.TokenPairs()
		for j, other := range after {
			if place.Kind != other.Kind && (place.isCompiled() || other.isCompiled()) {
				continue
			}
			likeness := oldTokens.Likeness(newTokens[j])
			if likeness >= leastLikeness || len(before) == 1 && len(after) == 1 {
				candidates = append(candidates, candidate{i, j, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	pairs, taken := make([][2]*lexed, len(after)), make([]bool, len(before))
	for _, c := range candidates {
		if !taken[c.i] && pairs[c.j][0] == nil {
			taken[c.i], pairs[c.j][0] = true, before[c.i]
		}
	}
	for j, place := range after {
		pairs[j][1] = place
	}
	for i, place := range before {
		if !taken[i] {
			pairs = append(pairs, [2]*lexed{place, nil})
		}
	}
	return pairs
}

// comparison keeps the pairs of names that --follow needs.
type comparison struct {
	programs  [2]*query.Build
	reach     extent
	renamings []*renaming
}

func (c *comparison) changes(pairs [][2]*lexed) ([]PlaceChange, error) {
	changes, renamings := make([]PlaceChange, len(pairs)), make([]*renaming, len(pairs))
	err := parallel.For(len(pairs), func(i int) (err error) {
		before, after := pairs[i][0], pairs[i][1]
		change := &changes[i]
		if before != nil {
			change.Status, change.Old = PlaceOnlyOld, new(before.Snippet(c.programs[0]))
		}
		if after != nil {
			change.Status, change.New = PlaceOnlyNew, new(after.Snippet(c.programs[1]))
		}
		if before == nil || after == nil {
			return nil
		}
		renamings[i] = &renaming{after, jsdiff.PairNames(before.Piece, after.Piece)}
		change.Status, change.Redefined = PlaceSame, renamings[i].Redefined
		change.Diff, err = renamings[i].Diff()
		if change.Diff != "" {
			change.Status = PlaceChanged
		}
		return err
	})
	c.renamings = append(c.renamings, slices.DeleteFunc(renamings, func(r *renaming) bool { return r == nil })...)
	return changes, err
}

// follow compares the definitions of names, as the new release spells them, with those of their old partners.
func (c *comparison) follow(spellings []string) ([]PlaceChange, error) {
	var definitions []PlaceChange
	for _, spelling := range spellings {
		var pairs [][2]*lexed
		for _, r := range c.renamings {
			name, _ := r.after.Named(spelling)
			after, ok := c.reach.definition(name)
			if !ok || slices.ContainsFunc(pairs, func(pair [2]*lexed) bool { return pair[1].Location == after.Location }) {
				continue
			}
			pair := [2]*lexed{nil, lexPlace(after)}
			if before, ok := c.reach.definition(r.OldName(name)); ok {
				pair[0] = lexPlace(before)
			}
			pairs = append(pairs, pair)
		}
		if pairs == nil {
			return nil, cannotFollow(spelling, c.programs[1])
		}
		changes, err := c.changes(pairs)
		if err != nil {
			return nil, err
		}
		definitions = append(definitions, changes...)
	}
	return definitions, nil
}
