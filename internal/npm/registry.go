package npm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Patience says how long a registry is waited for.
type Patience struct {
	// Silence is how long a request may go without a byte.
	Silence  time.Duration
	Attempts int
	// Pause comes before the second attempt, and doubles.
	Pause time.Duration
}

// DefaultPatience is what the manual states.
var DefaultPatience = Patience{Silence: 30 * time.Second, Attempts: 4, Pause: 500 * time.Millisecond}

// longestPause bounds what a registry's Retry-After can ask for.
const longestPause = time.Minute

// findRegistry returns the user's own registry. The program knows none.
func findRegistry(ctx context.Context, flag string, getenv func(string) string) (*url.URL, error) {
	address := cmp.Or(flag, getenv("npm_config_registry"), getenv("NPM_CONFIG_REGISTRY"))
	if address == "" {
		address = askNpm(ctx, getenv("PATH"))
	}
	if address == "" {
		return nil, errors.New("no npm registry is known: pass --registry URL, set npm_config_registry, or install npm")
	}
	registry, err := url.Parse(address)
	if err != nil || registry.Host == "" || registry.Scheme != "http" && registry.Scheme != "https" {
		// The address is not repeated, since it can hold a password.
		return nil, errors.New("the registry address is not an http or https URL; pass --registry URL")
	}
	return registry, nil
}

func askNpm(ctx context.Context, path string) string {
	ctx, cancel := context.WithTimeout(ctx, DefaultPatience.Silence)
	defer cancel()
	for _, folder := range filepath.SplitList(path) {
		if npm, err := exec.LookPath(filepath.Join(folder, "npm")); err == nil && filepath.IsAbs(folder) {
			// Without the flag, npm refuses to answer inside a workspace.
			command := exec.CommandContext(ctx, npm, "config", "get", "registry", "--no-workspaces")
			command.WaitDelay = time.Second // a launcher's child can outlive it and hold the pipe
			answer, _ := command.Output()
			return strings.TrimSpace(string(answer))
		}
	}
	return ""
}

// transient is a failure that another attempt might not meet.
type transient struct {
	error
	retryAfter time.Duration
}

func (t transient) Unwrap() error { return t.error }

// request repeats the whole exchange, reading included, while it fails in a transient way.
func (p Patience) request(ctx context.Context, method string, address *url.URL, read func(body io.Reader, size int64) error) error {
	for attempt, pause := 1, p.Pause; ; attempt, pause = attempt+1, 2*pause {
		err := p.attempt(ctx, method, address, read)
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		failure, again := errors.AsType[transient](err)
		if !again {
			return err
		}
		if attempt >= p.Attempts || failure.retryAfter > longestPause {
			return fmt.Errorf("%w (gave up after attempt %d)", err, attempt)
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(pause, failure.retryAfter)):
		}
	}
}

func (p Patience) attempt(ctx context.Context, method string, address *url.URL, read func(io.Reader, int64) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(p.Silence, func() { cancel(fmt.Errorf("the registry sent nothing for %s", p.Silence)) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/vnd.npm.install-v1+json, application/json;q=0.8, */*;q=0.5")
	request.Header.Set("User-Agent", "ccassay")
	if strings.HasSuffix(address.Path, ".tgz") {
		// The hash is of the compressed bytes, so the client must not inflate them.
		request.Header.Set("Accept-Encoding", "identity")
	}
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // closed below; the linter loses it in the closure
	if err != nil {
		// The outer error repeats the address.
		return transient{error: cmp.Or(errors.Unwrap(err), err)}
	}
	defer response.Body.Close()
	if status := response.StatusCode; status != http.StatusOK {
		err := fmt.Errorf("the registry answered %d %s", status, http.StatusText(status))
		if status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500 {
			seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
			return transient{error: err, retryAfter: time.Duration(seconds) * time.Second}
		}
		return err
	}
	return read(readerFunc(func(buffer []byte) (int, error) {
		watchdog.Reset(p.Silence)
		n, err := response.Body.Read(buffer)
		if err != nil && err != io.EOF {
			err = transient{error: fmt.Errorf("the transfer broke off: %w", cmp.Or(context.Cause(ctx), err))}
		}
		return n, err
	}), response.ContentLength)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }
