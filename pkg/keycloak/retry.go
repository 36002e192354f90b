package keycloak

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"
)

// The bounds on one request.
const (
	maxTries          = 4
	maxThrottledTries = 8
	maxWait           = time.Minute // in all, between tries
	firstWait         = 100 * time.Millisecond
)

var errStalled = errors.New("timed out: the server stalled")

// final is an error that another try cannot mend.
type final struct{ error }

func (f final) Unwrap() error { return f.error }

// pacer repeats requests that fail by accident, and holds all of them back when the server asks.
type pacer struct {
	silence   time.Duration
	notBefore atomic.Int64 // Unix nanoseconds
	pauses    atomic.Int64 // how often the server has asked
}

// persist calls try until it succeeds, or until it is plain that it will not.
func (p *pacer) persist(ctx context.Context, try func(context.Context) error) error {
	silence, waited := p.silence, time.Duration(0)
	var wait time.Duration
	for tries := 1; ; tries++ {
		if err := sleep(ctx, max(wait, time.Until(time.Unix(0, p.notBefore.Load())))); err != nil {
			return err
		}
		err := watch(ctx, silence, try)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if wrapper, ok := errors.AsType[*url.Error](err); ok {
			err = wrapper.Err
		}
		if explained := explainTLS(err); explained != nil {
			return explained
		}
		wait = firstWait<<(tries-1) + rand.N(firstWait)
		answer, _ := errors.AsType[*statusError](err)
		throttled := answer != nil && answer.throttles()
		if throttled {
			wait = max(wait, answer.retryAfter)
		}
		waited += wait
		stalled := errors.Is(err, errStalled)
		if tries >= triesFor(err) || waited > maxWait || stalled && silence > p.silence {
			if tries > 2 {
				return fmt.Errorf("%w (tried %d times)", err, tries)
			}
			return err
		}
		if stalled {
			silence *= 2
		}
		if throttled {
			p.pause(wait)
		}
	}
}

func triesFor(err error) int {
	answer, isStatus := errors.AsType[*statusError](err)
	_, isFinal := errors.AsType[final](err)
	switch {
	case isFinal || errors.Is(err, errRefused):
		return 1
	case !isStatus || answer.status >= 500 && !answer.throttles() || answer.status == http.StatusRequestTimeout:
		return maxTries
	case answer.throttles():
		return maxThrottledTries
	case answer.status == http.StatusForbidden, answer.status == http.StatusNotFound && answer.code == "":
		return 2 // one may be a stray
	}
	return 1
}

func (p *pacer) pause(wait time.Duration) {
	now := time.Now()
	for until := now.Add(wait).UnixNano(); ; {
		before := p.notBefore.Load()
		if before >= until {
			return
		}
		if p.notBefore.CompareAndSwap(before, until) {
			if before < now.UnixNano() {
				p.pauses.Add(1)
			}
			return
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	if duration > 0 {
		select {
		case <-time.After(duration):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// MayPass reports whether an error is of a server that is down or starting. A refused login is not: repeating it
// could lock the account.
func MayPass(err error) bool {
	if answer, ok := errors.AsType[*statusError](err); ok {
		return answer.status >= 500 || answer.throttles() || answer.status == http.StatusNotFound
	}
	_, unreachable := errors.AsType[*net.OpError](err)
	return unreachable || slices.ContainsFunc([]error{errStalled, errChanged, errNoRealm, io.EOF, io.ErrUnexpectedEOF}, func(e error) bool { return errors.Is(err, e) })
}
