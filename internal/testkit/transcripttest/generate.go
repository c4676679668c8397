// Package transcripttest writes transcripts for tests and benchmarks.
package transcripttest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Totals is what generated transcripts hold, each response counted once.
type Totals struct {
	Bytes                                    int64
	Responses, Rebuilds, Uncached, APIErrors int
	Input, Output, CacheCreation, CacheRead  int64
}

// WriteProjects fills configDir/projects with at least size bytes of
// conversations, spread unevenly over the given number of files. The same seed gives the same bytes.
func WriteProjects(configDir string, seed uint64, size int64, files int) (Totals, error) {
	const projects = 12
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), clock: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
	g.code = g.text(1 << 20)
	for i := range files {
		share := (size - g.Bytes) / int64(files-i)
		if i < files-1 {
			share = min(int64(float64(share)*g.random.ExpFloat64()), (size-g.Bytes)/2)
		}
		g.cwd, g.session = fmt.Sprintf("/srv/generated/app%d", i%projects), g.uuid()
		g.recent = i%2 == 1
		path := filepath.Join(configDir, "projects", strings.ReplaceAll(g.cwd, "/", "-"), g.session+".jsonl")
		if err := g.writeFile(path, share); err != nil {
			return Totals{}, err
		}
	}
	return g.Totals, nil
}

type generator struct {
	Totals
	random *rand.Rand
	clock  time.Time
	// code is lines of source, escaped for JSON.
	code []string

	out                  io.Writer
	cwd, session, parent string
	cached               int
	// recent is true in a file of a release that records its requests.
	recent      bool
	wasUncached bool
	requests    requestRows
}

func (g *generator) writeFile(path string, size int64) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<20)
	g.out, g.parent, g.cached, g.requests = buffered, "null", 0, requestRows{}
	for end := g.Bytes + size; g.parent == "null" || g.Bytes < end; {
		g.turn()
	}
	return errors.Join(buffered.Flush(), file.Close())
}

func (g *generator) text(size int) (lines []string) {
	words := strings.Fields(`if err != nil { return } func value := range items for \"name\" \"error:\" count 0 100 = + ( ) [i] // the cache résumé → \\n config.path,`)
	for size > 0 {
		line := []byte(strings.Repeat(`\t`, g.random.IntN(3)))
		for range 2 + g.random.IntN(10) {
			line = append(line, words[g.random.IntN(len(words))]+" "...)
		}
		lines, size = append(lines, string(line)), size-len(line)
	}
	return lines
}

// excerpt is some lines of code, usually few and now and then very many.
func (g *generator) excerpt(typical int) string {
	n := 1 + int(float64(typical)*g.random.ExpFloat64())
	if g.random.IntN(100) == 0 {
		n *= 10
	}
	start := g.random.IntN(len(g.code))
	return strings.Join(g.code[start:min(start+n, len(g.code))], `\n`)
}

func (g *generator) uuid() string {
	a, b := g.random.Uint64(), g.random.Uint64()
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", a>>32, a>>16&0xFFFF, a&0xFFF, b>>52, b&(1<<48-1))
}

func (g *generator) line(text string) {
	_, _ = fmt.Fprintln(g.out, text) // Flush reports a failure
	g.Bytes += int64(len(text) + 1)
}

func (g *generator) row(members string) {
	uuid := g.uuid()
	g.clock = g.clock.Add(time.Duration(1+g.random.IntN(4000)) * time.Millisecond)
	g.line(fmt.Sprintf(`{"parentUuid":%s,"isSidechain":false,"userType":"external","cwd":%q,"sessionId":%q,"version":%q,"gitBranch":"main",%s,"uuid":%q,"timestamp":%q}`,
		g.parent, g.cwd, g.session, g.version(), members, uuid, Stamp(g.clock)))
	g.parent = `"` + uuid + `"`
}

func (g *generator) version() string {
	if g.recent {
		return "2.1.358"
	}
	return "2.1.84"
}

// Stamp spells a time as Claude Code does.
func Stamp(moment time.Time) string { return moment.UTC().Format("2006-01-02T15:04:05.000Z") }

func (g *generator) turn() {
	const contextWindow = 160_000
	cold := false
	switch chance := g.random.IntN(20); {
	case g.cached == 0:
	case g.cached > contextWindow:
		logicalParent := g.parent
		g.parent, g.cached, cold = "null", 20_000, true
		g.row(`"type":"system","subtype":"compact_boundary","logicalParentUuid":` + logicalParent)
		g.requests.messages = nil
	case chance == 0:
		g.clock, cold = g.clock.Add(20*time.Minute), true
	case chance == 1:
		g.line(fmt.Sprintf(`{"type":"last-prompt","lastPrompt":"go on","sessionId":%q}`, g.session))
		g.exit()
		cold = true
	case chance == 2:
		g.failedTurn()
	}
	g.row(`"type":"user","message":{"role":"user","content":"` + g.excerpt(4) + `"}`)
	for range g.random.IntN(10) {
		g.toolCall(cold)
		cold = false
	}
	g.respond(cold, `{"type":"text","text":"`+g.excerpt(12)+`"}`)
}

func (g *generator) toolCall(cold bool) {
	call := fmt.Sprintf("toolu_%024x", g.random.Uint64())
	path := fmt.Sprintf("%s/src/file%d.go", g.cwd, g.random.IntN(40))
	var name, input, result, details string
	switch g.random.IntN(8) {
	case 0, 1, 2:
		name, input, result = "Read", fmt.Sprintf(`"file_path":%q`, path), g.excerpt(80)
		details = fmt.Sprintf(`"type":"text","file":{"filePath":%q,"content":"%s"}`, path, result)
	case 3:
		name, input, result = "Write", fmt.Sprintf(`"file_path":%q,"content":"%s"`, path, g.excerpt(40)), "File created"
		details = `"type":"create",` + input
	case 4, 5:
		name, result = "Edit", "File updated"
		input = fmt.Sprintf(`"file_path":%q,"old_string":"%s","new_string":"%s"`, path, g.excerpt(4), g.excerpt(6))
		details = fmt.Sprintf(`"filePath":%q,"originalFile":"%s"`, path, g.excerpt(80))
	default:
		name, input, result = "Bash", `"command":"`+g.excerpt(1)+`"`, g.excerpt(15)
		result = `\u001b[32m` + result + `\u001b[0m 😀`
		details = `"stdout":"` + result + `","stderr":"","interrupted":false`
	}
	blocks := []string{`{"type":"text","text":"` + g.excerpt(2) + `"}`, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{%s}}`, call, name, input)}
	g.respond(cold, blocks[g.random.IntN(2):]...)
	g.row(fmt.Sprintf(`"type":"user","message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":"%s"}]},"toolUseResult":{%s}`, call, result, details))
}

// respond writes one response, a row for each block. Only the last row has all the output tokens.
func (g *generator) respond(cold bool, blocks ...string) {
	number, input, output := g.random.Uint64(), 1+g.random.IntN(9), 20+g.random.IntN(900)
	read, written := g.cached, 1100+g.random.IntN(2000)
	const oneUncachedIn = 200
	uncached := g.random.IntN(oneUncachedIn) == 0
	switch {
	case cold:
		read, written = 0, written+g.cached
		if !g.wasUncached {
			g.Rebuilds++
		}
	case uncached && g.cached > 0 && !g.wasUncached:
		input, read, written = input+read+written, 0, 0
		g.Uncached++
	}
	g.cached, g.wasUncached = max(read+written, input), read+written == 0
	recorded := g.recordRequest()
	for i, block := range blocks {
		g.row(fmt.Sprintf(`"message":{"id":"msg_%024x","type":"message","role":"assistant","model":"claude-sonnet-4-6","content":[%s],"stop_reason":null,"stop_sequence":null,`+
			`"usage":{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,"service_tier":"standard",`+
			`"cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":%[4]d}}},"requestId":"req_%024[1]x",%[7]s"type":"assistant"`,
			number, block, input, written, read, output*(i+1)/len(blocks), recorded))
	}
	g.Responses++
	g.Input += int64(input)
	g.Output += int64(output)
	g.CacheCreation += int64(written)
	g.CacheRead += int64(read)
}
