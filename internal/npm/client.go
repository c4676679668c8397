package npm

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"ccassay/internal/npm/npmrc"
)

// client reaches the registry as npm's settings say.
type client struct {
	settings *npmrc.Settings
	// own presents the client certificate, and so is only for the registry's host.
	own, others *http.Transport
}

func newClient(settings *npmrc.Settings) (*client, error) {
	verification, tlsErr := settings.TLS()
	certificates, certificateErr := settings.ClientCertificates()
	_, proxyErr := settings.Proxy(settings.Registry)
	if err := cmp.Or(tlsErr, certificateErr, proxyErr); err != nil {
		return nil, err
	}
	others := &http.Transport{
		Proxy:             func(request *http.Request) (*url.URL, error) { return settings.Proxy(request.URL) },
		TLSClientConfig:   verification,
		ForceAttemptHTTP2: true,
	}
	own := others.Clone()
	own.TLSClientConfig.Certificates = certificates
	return &client{settings: settings, own: own, others: others}, nil
}

// send makes one request and follows its redirects. Its errors do not repeat the address, which can hold a secret.
func (c *client) send(ctx context.Context, method string, address *url.URL) (*http.Response, error) {
	authorization, err := c.settings.Authorization(address)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	request.Header.Set("Accept", "application/vnd.npm.install-v1+json, application/json;q=0.8, */*;q=0.5")
	request.Header.Set("User-Agent", "ccassay")
	if strings.HasSuffix(address.Path, ".tgz") {
		// The hash is of the compressed bytes, so the client must not inflate them.
		request.Header.Set("Accept-Encoding", "identity")
	}
	response, err := (&http.Client{Transport: c}).Do(request)
	if err == nil {
		return response, nil
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, fmt.Errorf("%w; if it comes from your company's authority, name that in NODE_EXTRA_CA_CERTS or in npm's cafile", untrusted)
	}
	return nil, transient{error: cmp.Or(errors.Unwrap(err), err)}
}

// RoundTrip sees every request, the redirected ones too. Go alone would pass a token
// on to another port or a subdomain, and name the registry's path in a Referer.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	if isRedirected(request) {
		request = request.Clone(request.Context())
		request.Header.Del("Authorization")
		request.Header.Del("Referer")
	}
	if c.settings.IsOwnHost(request.URL) {
		return c.own.RoundTrip(request)
	}
	return c.others.RoundTrip(request)
}

func isRedirected(request *http.Request) bool { return request.Response != nil }
