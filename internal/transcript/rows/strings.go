package rows

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"ccassay/internal/bytescan"
)

// wordSize is the bytes that package bytescan looks at in one step.
const wordSize = 8

// key reads a key and its colon. Nearly every key is short, has no escape and has no space
// after it, and a look at a word or two finds its end sooner than a call of bytes.IndexByte.
func (c *cursor) key() []byte {
	if c.peek() != '"' {
		c.fail()
		return nil
	}
	text, start := c.text, c.at+1
	for at := start; at+wordSize < len(text); at += wordSize {
		quote := bytescan.FirstZero(binary.LittleEndian.Uint64(text[at:]) ^ '"'*bytescan.EachByte)
		if quote == 0 {
			continue
		}
		end := at + bits.TrailingZeros64(quote)/8
		if text[end-1] == '\\' || text[end+1] != ':' {
			break
		}
		c.at = end + len(`":`)
		return text[start:end]
	}
	name := c.quoted()
	if c.peek() != ':' {
		c.fail()
		return nil
	}
	c.at++
	return name
}

// quoted reads the string at the cursor, leaving its escapes as they are.
func (c *cursor) quoted() []byte {
	text, start := c.text, c.at+1
	for from := start; ; {
		n := bytes.IndexByte(text[from:], '"')
		if n < 0 {
			c.fail()
			return nil
		}
		end := from + n
		if text[end-1] != '\\' {
			c.at = end + 1
			return text[start:end]
		}
		before := end - 2
		for text[before] == '\\' {
			before--
		}
		backslashes := end - before - 1
		if backslashes&1 == 0 {
			c.at = end + 1
			return text[start:end]
		}
		from = end + 1
	}
}
