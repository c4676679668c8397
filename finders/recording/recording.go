// Package recording holds what a release did when it was run. A recording is
// plain data, so that judging it needs no sandbox and gives the same answer anywhere.
package recording

// Recording is one scenario, played with one release.
type Recording struct {
	Scenario string
	// Runs has an element for each time that the release was started, in order.
	Runs []Run
	// Failure says why the scenario could not be played to its end, if it could not.
	Failure string
}

// Run is one process of the release.
type Run struct {
	// Name starts the names of the run's files where a recording is kept, such as "fresh".
	Name string
	// Requests is the conversation, and Side the rest, such as a request for a title.
	Requests, Side []Request
	// Transcript is nil if the release saved none.
	Transcript []byte
	// Workspace holds the files that the run left in its working folder, by name.
	Workspace map[string][]byte
	// Output is the end of stdout and stderr.
	Output string
}

// Request is one request, as it was sent.
type Request struct {
	Body []byte
}
