package aot

import (
	"iter"

	"ccassay/finders"
	"ccassay/internal/parallel"
)

// Tables reads the strings and constant arrays. It fails rather than return a
// list that might be missing something.
func (m *Image) Tables() (*finders.Tables, error) {
	var spanned, packed []finders.StringList
	err := parallel.Do(
		func() (err error) {
			spanned, err = m.spannedLists()
			if err != nil {
				return err
			}
			return checkCoverage(m.section(sectionText), spanned)
		},
		func() (err error) {
			packed, err = m.packedLists()
			return err
		},
	)
	if err != nil {
		return nil, err
	}
	return m.TablesOf(append(spanned, packed...))
}

// Pool is the characters of the literals and the names.
func (m *Image) Pool() []byte { return m.section(sectionText) }

// TablesOf is Tables for a caller who kept the lists that it gave.
func (m *Image) TablesOf(lists []finders.StringList) (*finders.Tables, error) {
	constants, err := m.constants()
	if err != nil {
		return nil, err
	}
	return &finders.Tables{
		Format:   m.Format,
		Lists:    lists,
		Complete: m.hasInlinedList(),
		Arrays: func(prefixes ...[]byte) iter.Seq[finders.ConstantArray] {
			return constants.arrays(&lists[0], prefixes)
		},
	}, nil
}
