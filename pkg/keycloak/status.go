package keycloak

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"realmsync/pkg/realm"
)

// statusError is an answer other than 2xx. It keeps no body: a proxy's page may echo the request's credentials.
type statusError struct {
	status     int
	code       string // the "error" of a JSON body, which Keycloak's own answers have
	location   string
	retryAfter time.Duration
}

func newStatusError(response *http.Response) *statusError {
	e := &statusError{status: response.StatusCode}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	decoded, _ := realm.Decode(body)
	answer, _ := decoded.(realm.Object)
	e.code = answer.Text("error") + answer.Text("errorMessage")
	if target, err := response.Location(); err == nil {
		e.location = target.Scheme + "://" + target.Host + target.EscapedPath()
	}
	after := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(after, 10, 32); err == nil {
		e.retryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(after); err == nil {
		e.retryAfter = time.Until(date)
	}
	return e
}

func (e *statusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", e.status, http.StatusText(e.status)))
	if e.status/100 == 3 {
		return fmt.Sprintf("%s, a redirect to %s; credentials never follow a redirect: give Keycloak's own address with --url", text, e.location)
	}
	if e.retryAfter > 0 {
		text += fmt.Sprintf(", and asks to wait %s", e.retryAfter.Round(time.Second))
	}
	return text
}

// throttles reports whether the server asks for fewer requests.
func (e *statusError) throttles() bool {
	return e.status == http.StatusTooManyRequests || e.status == http.StatusServiceUnavailable && e.retryAfter > 0
}

// answered reports whether err is that status.
func answered(err error, status int) bool {
	answer, ok := errors.AsType[*statusError](err)
	return ok && answer.status == status
}

// keycloakAnswered is answered, but false for the page of a proxy.
func keycloakAnswered(err error, status int) bool {
	answer, ok := errors.AsType[*statusError](err)
	return ok && answer.status == status && answer.code != ""
}
