package standin

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ccassay/finders/scenario"
)

// MCPPath and a server's name make the path at which a connection becomes that server's stdin and stdout.
const MCPPath = "/mcp/"

// mcpServer is the state of a scripted server during one run.
type mcpServer struct {
	scenario.MCPServer
	isHeld bool
	// edition counts the changes of the list of tools from 1, and read is the newest that the release has taken in.
	edition, read int
}

func mcpServersOf(run scenario.Run, declared map[string]scenario.MCPServer) map[string]*mcpServer {
	servers := map[string]*mcpServer{}
	for name, server := range declared {
		server.Tools = slices.Clone(server.Tools)
		servers[name] = &mcpServer{MCPServer: server, isHeld: slices.Contains(run.Hold, name), edition: 1}
	}
	return servers
}

// Connect lets a held server answer.
func (s *Server) Connect(name string) { s.update(func() { s.run.servers[name].isHeld = false }) }

// AwaitMCP reports whether the release took in a server's newest list of tools before the context ended.
func (s *Server) AwaitMCP(ctx context.Context, name string) bool {
	server := s.run.servers[name]
	if !s.await(ctx, func() bool { return server.read > 0 }) {
		return false
	}
	// Some releases never ask for a list that has changed.
	const patience = 3 * time.Second
	soon, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return s.await(soon, func() bool { return server.read == server.edition })
}

func (s *Server) serveMCP(w http.ResponseWriter, r *http.Request, name string) {
	s.mutex.Lock()
	server := s.run.servers[name]
	s.mutex.Unlock()
	if server == nil {
		refuse(w, http.StatusNotFound, "the scenario has no such server")
		return
	}
	connection, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = connection.Close() }()
	if !Pause(r.Context(), server.Delay) || !s.await(r.Context(), func() bool { return !server.isHeld }) {
		return
	}
	// The buffer may hold the first message already. Reading on through it would end the request's context.
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	lines := bufio.NewScanner(io.MultiReader(strings.NewReader(string(early)), connection))
	for lines.Scan() {
		var answers []string
		s.update(func() { answers = server.answer(gjson.Parse(lines.Text())) })
		for _, members := range answers {
			_, _ = fmt.Fprintf(connection, "{\"jsonrpc\":\"2.0\",%s}\n", members) // the next read sees a closed connection
		}
	}
}

// answer returns the members of each JSON-RPC message to send.
func (m *mcpServer) answer(message gjson.Result) []string {
	id, method := message.Get("id"), message.Get("method").Str
	result := func(members string) string { return `"id":` + id.Raw + `,"result":{` + members + `}` }
	switch {
	case !id.Exists():
		return nil
	case method == "":
		// The answer to the ping that followed a list shows that the release has read the list.
		m.read = int(id.Int())
		return nil
	case method == "initialize":
		return []string{result(fmt.Sprintf(
			`"protocolVersion":%s,"capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"stand-in","version":"1"},"instructions":%s`,
			jsonString(message.Get("params.protocolVersion").Str), jsonString(scenario.Expand(m.Instructions, nil))))}
	case method == "tools/list":
		return []string{result(`"tools":[` + m.listed() + `]`), `"id":` + strconv.Itoa(m.edition) + `,"method":"ping"`}
	case method == "tools/call":
		name := message.Get("params.name").Str
		return append([]string{result(`"content":[{"type":"text","text":` + jsonString("The tool "+name+" has run.") + `}]`)}, m.toggleFor(name)...)
	}
	const methodNotFound = "-32601"
	return []string{`"id":` + id.Raw + `,"error":{"code":` + methodNotFound + `,"message":"Method not found"}`}
}

func (m *mcpServer) listed() string {
	var tools []string
	for _, tool := range m.Tools {
		if !tool.Hidden {
			description := scenario.Expand(cmp.Or(tool.Description, "A tool of the stand-in."), nil)
			tools = append(tools, fmt.Sprintf(`{"name":%s,"description":%s,"inputSchema":{"type":"object","properties":{"text":{"type":"string"}}}}`,
				jsonString(tool.Name), jsonString(description)))
		}
	}
	return strings.Join(tools, ",")
}

// toggleFor changes the list as a call of a tool does, and returns any notice of that.
func (m *mcpServer) toggleFor(called string) []string {
	indexOf := func(name string) int {
		return slices.IndexFunc(m.Tools, func(tool scenario.MCPTool) bool { return tool.Name == name })
	}
	if indexOf(called) < 0 {
		return nil
	}
	toggled := indexOf(m.Tools[indexOf(called)].Toggles)
	if toggled < 0 {
		return nil
	}
	m.Tools[toggled].Hidden = !m.Tools[toggled].Hidden
	m.edition++
	return []string{`"method":"notifications/tools/list_changed"`}
}
