// Package texts takes a program apart into what the index keeps of it: its strings, names and text assets.
// A change here, or in what this imports, has every release read again, so it imports as little as it can.
package texts

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"ccassay/finders"
	"ccassay/internal/bytescan"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/parallel"
)

// Kind says where a text stands in a program.
type Kind = uint8

// The kinds.
const (
	Literal Kind = iota // a string, template, regular expression or comment in source
	Entry               // one of a compiled build's strings
	Name                // a word of code
	Asset               // a text asset
	kinds
)

// Texts holds the texts of each kind, with some repeats. They are copies.
type Texts [kinds][]string

func (t *Texts) add(kind Kind, text []byte) {
	if len(text) > 0 {
		t[kind] = appendPages(t[kind], string(text))
	}
}

// Of returns all the texts that can be read, and why others may be missing.
func Of(p *finders.Program) (all Texts, incomplete finders.Unknown) {
	var jobs []func(*Texts) finders.Unknown
	if !p.HasSource() {
		jobs = append(jobs, func(t *Texts) finders.Unknown { return t.addTables(p) })
	}
	for _, module := range p.Modules {
		jobs = append(jobs, func(t *Texts) finders.Unknown { return t.addModule(module) })
	}
	for _, asset := range p.Assets {
		jobs = append(jobs, func(t *Texts) finders.Unknown { return t.addAsset(asset) })
	}
	found, missing := make([]Texts, len(jobs)), make([]finders.Unknown, len(jobs))
	parallel.Each(len(jobs), func(i int) { missing[i] = jobs[i](&found[i]) })
	for _, part := range found {
		for kind := range all {
			all[kind] = append(all[kind], part[kind]...)
		}
	}
	return all, cmp.Or(missing...)
}

func (t *Texts) addAsset(asset finders.Asset) finders.Unknown {
	text, err := asset.Text()
	if err != nil {
		return finders.Unknown(err.Error())
	}
	t.add(Asset, text)
	return ""
}

func (t *Texts) addModule(module finders.Module) finders.Unknown {
	source := module.Source
	if !utf8.Valid(source) {
		source = finders.Latin1.Decode(source)
	}
	x, err := jsindex.New(source)
	if err != nil {
		return finders.Unknown(fmt.Sprintf("%s cannot be read as JavaScript: %v", path.Base(module.Name), err))
	}
	// What is left of this copy, once every text is erased from it, is the code.
	code := bytes.Clone(source)
	for _, literal := range x.Literals {
		t.add(Literal, x.Value(literal))
		written := []jsindex.Range{literal.Range()}
		if literal.Kind == jsindex.Template {
			written, _ = x.TemplateParts(literal)
		}
		for _, part := range written {
			clear(code[part.Start:part.End])
		}
	}
	for _, comment := range x.Comments() {
		t.add(Literal, x.Text(comment.Range()))
		clear(code[comment.Start:comment.End])
	}
	t.addWords(bytescan.String(code), map[string]bool{})
	return ""
}

// addWords keeps a subtraction whole, since a marker such as length-1 passes for a name.
func (t *Texts) addWords(code string, seen map[string]bool) {
	for start := 0; start < len(code); start++ {
		end := start
		for end < len(code) && (jsindex.IsWordByte(code[end]) || code[end] == '-') {
			end++
		}
		if word := code[start:end]; word != "" && !seen[word] {
			seen[word] = true
			t.add(Name, bytescan.Bytes(word))
		}
		start = end
	}
}

func (t *Texts) addTables(p *finders.Program) finders.Unknown {
	tables, err := p.Tables()
	if err != nil {
		return finders.Unknown("the build has no source, and its strings cannot be read: " + err.Error())
	}
	seen := map[string]bool{}
	for entry := range tables.Distinct() {
		// The spellings of callees hold minified names, and so are new in each release. Only their words last.
		if entry.List == finders.ListCoded && isCallee(entry.Text) {
			t.addWords(entry.Text, seen)
		} else {
			t.add(Entry, bytescan.Bytes(entry.Text))
		}
	}
	if !tables.Complete {
		return finders.Unknown(fmt.Sprintf("the build has no source, and image format %d does not list every string", tables.Format))
	}
	return ""
}

func isCallee(text string) bool {
	return strings.ContainsAny(text, ".([") && !strings.ContainsAny(text, " \n\"'`/-")
}
