package standin

import (
	"net/http"
	"net/url"
	"strings"
)

// endpoint is what the path of a request says.
type endpoint struct {
	// model is empty where the body names it.
	model string
	// streams is set where the path asks for a stream, and framed where that is in Amazon's frames.
	streams, framed, countsTokens bool
}

func endpointOf(r *http.Request) (found endpoint, served bool) {
	path := r.URL.EscapedPath()
	model, action := "", ""
	if rest, isBedrock := strings.CutPrefix(path, "/model/"); isBedrock {
		model, action, _ = strings.Cut(rest, "/")
	} else if _, rest, isVertex := strings.Cut(path, "/publishers/anthropic/models/"); isVertex {
		model, action, _ = strings.Cut(rest, ":")
	}
	found.model, _ = url.PathUnescape(model)
	found.framed = action == "invoke-with-response-stream"
	found.streams = found.framed || action == "streamRawPredict"
	found.countsTokens = path == "/v1/messages/count_tokens" || model == "count-tokens"
	served = found.streams || found.countsTokens || path == "/v1/messages" || action == "invoke" || action == "rawPredict"
	return found, served && r.Method == http.MethodPost
}

func headerOf(r *http.Request) map[string]string {
	header := map[string]string{}
	for name, values := range r.Header {
		header[strings.ToLower(name)] = strings.Join(values, ",")
	}
	return header
}
