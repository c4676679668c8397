package rows

import "bytes"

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
	p.peek()
	start, first := p.at, len(p.blocks)
	if p.peek() == '[' {
		for index := range p.elements {
			p.blocks = append(p.blocks, p.block(uint16(index)))
		}
	} else {
		p.blocks = append(p.blocks, Block{Kind: textKind(p.str())})
	}
	if len(p.blocks) == first {
		p.blocks = append(p.blocks, Block{Kind: BlankText})
	}
	r.Blocks, r.Content = p.blocks[first:], p.text[start:p.at]
	r.Placeholders, r.LoneSurrogate = countPlaceholders(r.Content), hasLoneSurrogate(r.Content)
}

func textKind(escaped []byte) BlockKind {
	if escaped != nil && isBlank(escaped) {
		return BlankText
	}
	return OtherBlock
}

func (p *parser) block(index uint16) Block {
	var (
		b                  = Block{Index: index}
		kind, name, text   []byte
		ranged, hasContent bool
	)
	for key := range p.members {
		switch string(key) {
		case "type":
			kind = p.str()
		case "text":
			text = p.str()
		case "id", "tool_use_id":
			b.CallID = p.id()
		case "name":
			name = p.str()
		case "is_error":
			b.Failed = p.isTrue()
		case "content":
			b.PlainText = p.peek() == '"'
			b.HoldsBlankText = p.resultContent()
		case "input":
			b.Path, ranged, hasContent = p.input()
		default:
			p.skip()
		}
	}
	b.Kind = blockKind(kind, text)
	switch {
	case len(b.Path) == 0:
	case string(name) == "Read" && !ranged:
		b.Access = WholeRead
	case string(name) == "Write" && hasContent:
		b.Access = WholeWrite
	case string(name) == "Write" || string(name) == "Edit" || string(name) == "MultiEdit":
		b.Access = Edit
	}
	return b
}

func blockKind(kind, text []byte) BlockKind {
	switch {
	case string(kind) == "text":
		return textKind(text)
	case string(kind) == "tool_use":
		return Call
	case string(kind) == "tool_result":
		return Result
	case string(kind) == "thinking" || string(kind) == "redacted_thinking":
		return Thinking
	case bytes.HasSuffix(kind, []byte("_tool_use")):
		return ServerCall
	case bytes.HasSuffix(kind, []byte("_tool_result")):
		return ServerResult
	}
	return OtherBlock
}

// resultContent reads the content of a tool result, and reports whether one of its blocks is a blank text.
func (p *parser) resultContent() (blank bool) {
	for range p.elements {
		for key := range p.members {
			text := p.str()
			blank = blank || string(key) == "text" && textKind(text) == BlankText
		}
	}
	return blank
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
