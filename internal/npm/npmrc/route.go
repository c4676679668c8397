package npmrc

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
)

// Proxy returns the proxy for a request, or nil for a direct one.
func (s *Settings) Proxy(address *url.URL) (*url.URL, error) {
	setting := func(key string) string {
		if value := s.layers.get(key); value != "false" {
			return value
		}
		return ""
	}
	proxy := cmp.Or(setting("https-proxy"), setting("proxy"), s.env.inAnyCase("https_proxy"))
	if address.Scheme == "http" {
		proxy = cmp.Or(proxy, s.env.inAnyCase("http_proxy"), s.env.inAnyCase("proxy"))
	}
	if proxy == "" || isExempt(address, cmp.Or(s.layers.get("noproxy"), s.env.inAnyCase("no_proxy"))) {
		return nil, nil
	}
	if !strings.Contains(proxy, "://") {
		proxy = "http://" + proxy
	}
	parsed, err := url.Parse(proxy)
	if err != nil || parsed.Host == "" {
		// The address is not repeated, since it can hold a password.
		return nil, errors.New("the proxy in npm's settings, HTTPS_PROXY or HTTP_PROXY is not a URL")
	}
	return parsed, nil
}

// isExempt reads a list of domains, as npm does. It also takes the forms that curl and Go add: *, *.domain, host:port and a network.
func isExempt(address *url.URL, list string) bool {
	host := strings.ToLower(address.Hostname())
	for exempt := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(list), ",", " ")) {
		domain := strings.TrimLeft(exempt, "*.")
		_, network, _ := net.ParseCIDR(exempt) // nil if it is none
		if exempt == "*" || strings.HasSuffix("."+host, "."+domain) || domain == hostOf(address) || network != nil && network.Contains(net.ParseIP(host)) {
			return true
		}
	}
	return false
}

// TLS returns how to verify a server. It holds no client certificate.
func (s *Settings) TLS() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: strings.EqualFold(s.layers.get("strict-ssl"), "false")}
	fromFile, err := readText(s.layers.path("cafile", s.env))
	if err != nil {
		return nil, err
	}
	// As in Node, these replace the usual authorities, and NODE_EXTRA_CA_CERTS only adds to those.
	if authorities := cmp.Or(fromFile, s.layers.get("ca")); authorities != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(authorities)) && !config.InsecureSkipVerify {
			return nil, errors.New("cafile or ca, in npm's settings, holds no certificate in PEM form")
		}
		return config, nil
	}
	extra, err := readText(s.env.get("NODE_EXTRA_CA_CERTS"))
	if err != nil || extra == "" {
		return config, err
	}
	config.RootCAs, err = x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	config.RootCAs.AppendCertsFromPEM([]byte(extra))
	return config, nil
}

// ClientCertificates returns what to present to the registry, which is usually nothing.
func (s *Settings) ClientCertificates() ([]tls.Certificate, error) {
	place := s.placeOf(s.Registry)
	certificate, certificateErr := readText(s.layers.path(place+":certfile", s.env))
	key, keyErr := readText(s.layers.path(place+":keyfile", s.env))
	if certificate == "" || key == "" {
		certificate, key = s.layers.get("cert"), s.layers.get("key")
	}
	if certificate == "" || key == "" {
		return nil, cmp.Or(certificateErr, keyErr)
	}
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	if err != nil {
		return nil, fmt.Errorf("the client certificate in npm's settings: %w", err)
	}
	return []tls.Certificate{pair}, nil
}
