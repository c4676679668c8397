package npm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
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

// transient is a failure that another attempt might not meet.
type transient struct {
	error
	retryAfter time.Duration
}

func (t transient) Unwrap() error { return t.error }

// request repeats the whole exchange, reading included, while it fails in a transient way.
func (c *client) request(ctx context.Context, p Patience, method string, address *url.URL, read func(body io.Reader, size int64) error) error {
	for attempt, pause := 1, p.Pause; ; attempt, pause = attempt+1, 2*pause {
		err := c.attempt(ctx, p.Silence, method, address, read)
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

func (c *client) attempt(ctx context.Context, silence time.Duration, method string, address *url.URL, read func(io.Reader, int64) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silence, func() { cancel(fmt.Errorf("the registry sent nothing for %s", silence)) })
	defer watchdog.Stop()
	response, err := c.send(ctx, method, address) //nolint:bodyclose // closed below; the linter loses it in the closure
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return c.statusError(response)
	}
	return read(readerFunc(func(buffer []byte) (int, error) {
		watchdog.Reset(silence)
		n, err := response.Body.Read(buffer)
		if err != nil && err != io.EOF {
			err = transient{error: fmt.Errorf("the transfer broke off: %w", cmp.Or(context.Cause(ctx), err))}
		}
		return n, err
	}), response.ContentLength)
}

func (c *client) statusError(response *http.Response) error {
	status := response.StatusCode
	err := fmt.Errorf("the registry answered %d %s", status, http.StatusText(status))
	isRefusal := status == http.StatusUnauthorized || status == http.StatusForbidden
	switch {
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // a date gives the usual pause
		return transient{error: err, retryAfter: time.Duration(seconds) * time.Second}
	case isRefusal && isRedirected(response.Request):
		return fmt.Errorf("%w after a redirect to %s, across which no credentials are sent", err, response.Request.URL.Host)
	case isRefusal:
		return fmt.Errorf("%w: %s", err, c.settings.ExplainRefusal(response.Request.URL))
	}
	return err
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }
