package main

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"realmsync/internal/proxy"
)

// recorder is a proxy that notes each request, and delays it.
type recorder struct {
	*httptest.Server
	lock sync.Mutex
	gets []string
	sent int
}

func startProxy(target string, latency time.Duration) (p *recorder, err error) {
	p = &recorder{}
	p.Server, err = proxy.New(target, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		p.lock.Lock()
		if p.sent++; r.Method == http.MethodGet {
			p.gets = append(p.gets, r.RequestURI)
		}
		p.lock.Unlock()
		time.Sleep(latency)
		server.ServeHTTP(w, r)
	})
	if err == nil {
		p.Start()
	}
	return p, err
}

// take returns the GETs and the number of all requests since the last call.
func (p *recorder) take() (gets []string, sent int) {
	p.lock.Lock()
	defer p.lock.Unlock()
	gets, sent, p.gets, p.sent = p.gets, p.sent, nil, 0
	return gets, sent
}
