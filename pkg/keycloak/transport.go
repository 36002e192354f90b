package keycloak

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// transport is the only way to the network. It refuses to write, and turns every answer but a 2xx into an error,
// so that no redirect is ever followed.
type transport struct {
	next     *http.Transport
	base     string // every address starts with it
	openID   string // the login realm's OpenID endpoints start with it
	requests atomic.Int64

	trace     io.Writer
	traceLock sync.Mutex
}

var errRefused = errors.New("realmsync only reads, and only from the server that it was given")

func newTransport(config Config) (*transport, error) {
	settings, err := tlsConfig(config)
	if err != nil {
		return nil, err
	}
	return &transport{
		next: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: settings, ForceAttemptHTTP2: true,
			MaxConnsPerHost: config.Concurrency, MaxIdleConnsPerHost: config.Concurrency, IdleConnTimeout: time.Minute,
		},
		base:   config.URL + "/",
		openID: config.URL + "/realms/" + url.PathEscape(config.LoginRealm) + "/protocol/openid-connect/",
		trace:  config.Trace,
	}, nil
}

func (t *transport) allows(method, address string) bool {
	if method == http.MethodPost {
		return address == t.openID+"token" || address == t.openID+"logout"
	}
	return method == http.MethodGet && strings.HasPrefix(address, t.base)
}

// RoundTrip implements http.RoundTripper.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !t.allows(request.Method, request.URL.String()) {
		return nil, errRefused
	}
	t.requests.Add(1)
	start := time.Now()
	response, err := t.next.RoundTrip(request)
	if t.trace != nil {
		t.log(request, response, time.Since(start))
	}
	if err != nil {
		return nil, err
	}
	if alive, ok := request.Context().Value(aliveKey{}).(func()); ok {
		response.Body = watchedBody{response.Body, alive}
	}
	if response.StatusCode/100 != 2 {
		defer response.Body.Close()
		return nil, newStatusError(response)
	}
	return response, nil
}

func (t *transport) log(request *http.Request, response *http.Response, took time.Duration) {
	status := "failed"
	if response != nil {
		status = fmt.Sprint(response.StatusCode)
	}
	t.traceLock.Lock()
	defer t.traceLock.Unlock()
	fmt.Fprintf(t.trace, "%s %s %s %s\n", request.Method, request.URL.RequestURI(), status, took.Round(100*time.Microsecond))
}

type aliveKey struct{}

// watchedBody reports each sign of life of an answer.
type watchedBody struct {
	io.ReadCloser
	alive func()
}

func (b watchedBody) Read(buffer []byte) (int, error) {
	b.alive()
	return b.ReadCloser.Read(buffer)
}

// slowestAnswer bounds an answer that trickles, in units of the silence allowed.
const slowestAnswer = 15

// watch runs one try of a request, and cancels it when the server stays silent for too long.
func watch(ctx context.Context, silence time.Duration, try func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(silence, func() { cancel(errStalled) })
	defer timer.Stop()
	deadline := time.Now().Add(slowestAnswer * silence)
	alive := func() {
		if time.Now().Before(deadline) {
			timer.Reset(silence)
		} else {
			cancel(errStalled)
		}
	}
	err := try(context.WithValue(ctx, aliveKey{}, alive))
	if err != nil && errors.Is(context.Cause(ctx), errStalled) {
		return fmt.Errorf("%w for %s", errStalled, silence)
	}
	return err
}
