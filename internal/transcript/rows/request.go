package rows

import "bytes"

// Request is what a recent release records of an API request.
type Request struct {
	ID ID
	// ShapeHash names the system prompt and tools. An APIRequestShape row has them in Shape.
	ShapeHash ID
	Shape     *Shape

	// The request's messages are the first Keep of those of the request Base, and then Tail.
	// Each is known only by its hash.
	Base ID
	Keep int
	Tail []ID

	// Unmarked is set if the row lists the request's cache marks, and there is none.
	Unmarked bool
	// MarkedMessages counts the messages up to the last that has a cache mark.
	MarkedMessages int

	// Betas is a JSON array. The other parameters are only ever compared, so their hashes will do.
	Betas, Effort                           []byte
	Thinking, ToolChoice, ContextManagement ID
}

// Shape is the system prompt and tools of a request. It holds no part of the line, and none of their text.
type Shape struct {
	// System has the hash of each block.
	System []ID
	// Tools leaves out those with defer_loading, which are not part of the cached prefix.
	Tools []Tool
}

// Tool is the name of a tool, and the hash of its whole definition.
type Tool struct {
	Name string
	Hash ID
}

func (p *parser) requestMember(key []byte, r *Row) {
	if r.Request == nil {
		r.Request = new(Request)
	}
	q := r.Request
	switch string(key) {
	case "id":
		q.ID = p.id()
	case "base":
		q.Base = p.id()
	case "keep":
		q.Keep = int(p.count())
	case "tail":
		for range p.elements {
			q.Tail = append(q.Tail, p.id())
		}
	case "shapeHash":
		q.ShapeHash = p.id()
	case "shape":
		q.Shape = p.shape()
	case "params":
		p.parameters(q)
	case "cacheControl":
		p.cacheMarks(q)
	}
}

func (p *parser) shape() *Shape {
	var s Shape
	for key := range p.members {
		switch string(key) {
		case "system":
			for range p.elements {
				s.System = append(s.System, p.hash(p.raw()))
			}
		case "tools":
			for range p.elements {
				tool, deferred := p.tool()
				if !deferred {
					s.Tools = append(s.Tools, tool)
				}
			}
		default:
			p.skip()
		}
	}
	return &s
}

func (p *parser) tool() (tool Tool, deferred bool) {
	p.peek()
	start := p.at
	for key := range p.members {
		switch string(key) {
		case "name":
			tool.Name = string(p.str())
		case "defer_loading":
			deferred = p.isTrue()
		default:
			p.skip()
		}
	}
	tool.Hash = p.hash(p.text[start:p.at])
	return tool, deferred
}

func (p *parser) parameters(q *Request) {
	for key := range p.members {
		switch string(key) {
		case "betas":
			q.Betas = p.raw()
		case "thinking":
			q.Thinking = p.hash(p.raw())
		case "tool_choice":
			q.ToolChoice = p.hash(p.raw())
		case "context_management":
			q.ContextManagement = p.hash(p.raw())
		case "output_config":
			for key := range p.members {
				value := p.scalar()
				if string(key) == "effort" {
					q.Effort = bytes.Trim(value, `"`)
				}
			}
		default:
			p.skip()
		}
	}
}

// cacheMarks reads a list such as [{"path":["messages",3,"content"]}].
func (p *parser) cacheMarks(q *Request) {
	q.Unmarked = p.peek() == '['
	for range p.elements {
		q.Unmarked = false
		for key := range p.members {
			if string(key) == "path" {
				q.MarkedMessages = max(q.MarkedMessages, p.messagesThrough())
			} else {
				p.skip()
			}
		}
	}
}

// messagesThrough reads the path of a mark, and counts the messages up to and including the one that it is in.
func (p *parser) messagesThrough() (count int) {
	inMessages := false
	for index := range p.elements {
		switch {
		case index == 0:
			inMessages = string(p.str()) == "messages"
		case index == 1 && inMessages:
			count = int(p.count()) + 1
		default:
			p.skip()
		}
	}
	return count
}
