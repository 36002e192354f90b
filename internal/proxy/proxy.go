// Package proxy stands on loopback between a client and a real server, to count requests, slow them down, or spoil them.
package proxy

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
)

// Hook answers one request. To let the server answer, it calls server.
type Hook func(w http.ResponseWriter, r *http.Request, server http.Handler)

// New returns a proxy for the target, which the caller starts and closes.
func New(target string, hook Hook) (*httptest.Server, error) {
	address, err := url.Parse(target)
	if err != nil {
		return nil, err
	}
	silent := log.New(io.Discard, "", 0)
	forward := httputil.NewSingleHostReverseProxy(address)
	forward.ErrorLog, forward.Transport = silent, &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true}
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { hook(w, r, forward) }))
	front.Config.ErrorLog = silent
	return front, nil
}
