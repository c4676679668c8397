package rows

import "bytes"

// Placeholder is the text that executables replace in the billing header as they send it.
const Placeholder = "cch=00000"

func (p *parser) message(r *Row) {
	for key := range p.members {
		switch string(key) {
		case "id":
			r.MessageID = p.id()
		case "model":
			r.Model = p.str()
		case "content":
			p.content(r)
		case "usage":
			r.HasUsage = p.peek() == '{'
			r.Usage = p.usage(r)
		case "diagnostics":
			r.MissReason = p.missReason()
		default:
			p.skip()
		}
	}
}

func (p *parser) content(r *Row) {
	start, first := p.at, len(p.blocks)
	for index := range p.elements {
		p.block(uint16(index))
	}
	r.Blocks = p.blocks[first:]
	r.Placeholders = countPlaceholders(p.text[start:p.at])
}

// countPlaceholders looks at every fifth byte, since one of the five zeros must fall there.
func countPlaceholders(text []byte) (n int) {
	const zeros, lead = 5, len(Placeholder) - 5
	for at := len(Placeholder) - 1; at < len(text); at += zeros {
		if text[at] != '0' || text[at-1] != '0' && text[at-1] != '=' {
			continue
		}
		if bytes.Contains(text[at-lead-zeros+1:min(at+zeros, len(text))], []byte(Placeholder)) {
			n++
		}
	}
	return n
}

func (p *parser) block(index uint16) {
	var (
		b                  = Block{Index: index}
		kind, name         []byte
		ranged, hasContent bool
	)
	for key := range p.members {
		switch string(key) {
		case "type":
			kind = p.str()
		case "id", "tool_use_id":
			b.CallID = p.id()
		case "name":
			name = p.str()
		case "is_error":
			b.Failed = p.isTrue()
		case "content":
			b.PlainText = p.str() != nil
		case "input":
			b.Path, ranged, hasContent = p.input()
		default:
			p.skip()
		}
	}
	b.IsResult = string(kind) == "tool_result"
	if b.CallID == 0 || !b.IsResult && string(kind) != "tool_use" {
		return
	}
	switch {
	case len(b.Path) == 0:
	case string(name) == "Read" && !ranged:
		b.Access = WholeRead
	case string(name) == "Write" && hasContent:
		b.Access = WholeWrite
	case string(name) == "Write" || string(name) == "Edit" || string(name) == "MultiEdit":
		b.Access = Edit
	}
	p.blocks = append(p.blocks, b)
}

func (p *parser) input() (path []byte, ranged, hasContent bool) {
	for key := range p.members {
		switch string(key) {
		case "file_path":
			path = p.str()
		case "offset", "limit":
			ranged = true
			p.skip()
		case "content":
			hasContent = truthy(p.raw())
		default:
			p.skip()
		}
	}
	return path, ranged, hasContent
}
