package transcripttest

import (
	"fmt"
	"strings"
)

// requestRows is what the generator remembers in order to record requests as a recent release does.
type requestRows struct {
	shapeHash, latest string
	// messages are quoted hashes, and recorded counts those that the latest request had.
	messages []string
	recorded int
}

func (g *generator) hash() string {
	return fmt.Sprintf("%016x%016x%016x%016x", g.random.Uint64(), g.random.Uint64(), g.random.Uint64(), g.random.Uint64())
}

// recordRequest writes the rows that go before a response, and returns the members that link the response to them.
func (g *generator) recordRequest() string {
	if !g.recent {
		return ""
	}
	q := &g.requests
	if len(q.messages) == 0 {
		g.row(`"type":"attachment","attachment":{"type":"skill_listing","content":"` + g.excerpt(100) + `"}`)
		g.recordShape()
		q.recorded = 0
	}
	id := g.uuid()
	q.messages = append(q.messages, `"`+g.hash()+`"`, `"`+g.hash()+`"`)
	g.line(fmt.Sprintf(`{"type":"api-request","sessionId":%q,"id":%q,"timestamp":%q,"version":%q,"querySource":"sdk","shapeHash":%q,`+
		`"params":{"model":"claude-sonnet-4-6","betas":["first-beta-2026-01-01","second-beta-2026-02-02","third-beta-2026-03-03"],"max_tokens":128000,`+
		`"thinking":{"type":"adaptive"},"output_config":{"effort":"medium"}},"base":%q,"keep":%d,"tail":[%s],`+
		`"cacheControl":[{"path":["system",0],"value":{"type":"ephemeral"}},{"path":["messages",%d,"content"],"value":{"type":"ephemeral"}}],"requestDigest":%q}`,
		g.session, id, Stamp(g.clock), g.version(), q.shapeHash, q.latest, q.recorded, strings.Join(q.messages[q.recorded:], ","), len(q.messages)-1, g.hash()))
	q.latest, q.recorded = id, len(q.messages)
	return fmt.Sprintf(`"requestRef":%q,"promptCacheRequested":"5m","effort":"medium",`, id)
}

func (g *generator) recordShape() {
	const toolCount = 20
	var tools []string
	for i := range toolCount {
		tools = append(tools, fmt.Sprintf(`{"name":"tool%d","description":"%s","input_schema":{"type":"object"}}`, i, g.excerpt(30)))
	}
	g.requests.shapeHash = g.hash()
	g.line(fmt.Sprintf(`{"type":"api-request-shape","shapeHash":%q,"version":%q,"shape":{"system":[{"type":"text","text":"%s"}],"tools":[%s]}}`,
		g.requests.shapeHash, g.version(), g.excerpt(150), strings.Join(tools, ",")))
}

// exit ends a process. The next one lists every message of its first request again.
func (g *generator) exit() {
	if g.recent {
		g.line(fmt.Sprintf(`{"type":"cost-state","sessionId":%q,"totalCostUSD":0.5}`, g.session))
		g.requests.recorded = 0
	}
}

func (g *generator) failedTurn() {
	g.row(`"type":"user","message":{"role":"user","content":"go on"}`)
	g.row(fmt.Sprintf(`"type":"assistant","isApiErrorMessage":true,"apiErrorStatus":529,"message":{"id":%q,"model":"<synthetic>","role":"assistant",`+
		`"content":[{"type":"text","text":"API Error: 529 overloaded"}],"usage":{"input_tokens":0,"output_tokens":0}}`, g.uuid()))
	g.APIErrors++
}
