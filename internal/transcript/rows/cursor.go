package rows

import (
	"bytes"

	"github.com/tidwall/gjson"
)

// cursor walks one line of JSON in a single pass, without allocating. It checks
// the grammar of what it enters, and only the nesting of what it skips.
type cursor struct {
	text      []byte
	at        int
	malformed bool
}

func (c *cursor) fail() {
	c.malformed, c.at = true, len(c.text)
}

// peek moves to the next byte that is not a space and returns it, or 0 at the end.
func (c *cursor) peek() byte {
	for ; c.at < len(c.text); c.at++ {
		b := c.text[c.at]
		if b > ' ' || b != ' ' && b != '\t' && b != '\r' {
			return b
		}
	}
	return 0
}

// members yields each key of the object at the cursor. The loop's body must read or skip the value.
func (c *cursor) members(yield func(key []byte) bool) {
	more := c.enter('{', '}')
	for more {
		more = yield(c.key()) && c.next('}')
	}
}

// elements yields the index of each element of the array at the cursor. The loop's body must read or skip it.
func (c *cursor) elements(yield func(index int) bool) {
	more := c.enter('[', ']')
	for index := 0; more; index++ {
		more = yield(index) && c.next(']')
	}
}

// enter opens an object or array and reports whether it has anything in it.
// A value of another kind is skipped.
func (c *cursor) enter(opening, closing byte) bool {
	if c.peek() != opening {
		c.skip()
		return false
	}
	c.at++
	if c.peek() == closing {
		c.at++
		return false
	}
	return true
}

// next passes the comma or the closing bracket after a value, and reports whether it was a comma.
func (c *cursor) next(closing byte) bool {
	b := c.peek()
	if b != ',' && b != closing {
		c.fail()
		return false
	}
	c.at++
	return b == ','
}

// str returns a string with its escapes as they are, or nil for another kind of value.
func (c *cursor) str() []byte {
	if c.peek() == '"' {
		return c.quoted()
	}
	c.skip()
	return nil
}

// raw returns the next value as it is written.
func (c *cursor) raw() []byte {
	c.peek()
	start := c.at
	c.skip()
	return c.text[start:c.at]
}

// scalar returns a value as it is written, or nil for null and the like.
func (c *cursor) scalar() []byte {
	value := c.raw()
	if !truthy(value) {
		return nil
	}
	return value
}

func (c *cursor) isTrue() bool { return string(c.raw()) == "true" }

func (c *cursor) skip() {
	switch c.peek() {
	case '"':
		c.quoted()
	case '{', '[':
		c.skipNested()
	default:
		start := c.at
		for c.at < len(c.text) && !endsScalar(c.text[c.at]) {
			c.at++
		}
		if c.at == start {
			c.fail()
		}
	}
}

func endsScalar(b byte) bool { return b <= '"' || b == ',' || b == '}' || b == ']' }

func (c *cursor) skipNested() {
	text := c.text
	for at, depth := c.at, 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			c.at = at
			c.quoted()
			at = c.at - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				c.at = at + 1
				return
			}
		}
	}
	c.fail()
}

// Unescape decodes the inside of a JSON string.
func Unescape(escaped []byte) string {
	if bytes.IndexByte(escaped, '\\') < 0 {
		return string(escaped)
	}
	return gjson.Parse(`"` + string(escaped) + `"`).Str
}

// truthy reports whether JavaScript takes a written value for true.
func truthy(value []byte) bool {
	switch string(value) {
	case "", "null", "false", "0", `""`:
		return false
	}
	return true
}
