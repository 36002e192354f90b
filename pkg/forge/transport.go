package forge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"realmsync/pkg/realm"
)

// ErrDenied is in the chain of an error that the token's permissions caused.
var ErrDenied = errors.New("the forge refused the token")

// errUnknownBranch is in the chain of an error that refuses a pull request for its source branch.
var errUnknownBranch = errors.New("the forge does not know the branch")

// unknownBranch matches how GitLab says that, and how GitHub does.
const unknownBranch = `"source_branch": ?\[ ?"does not exist"|"field": ?"head", ?"code": ?"invalid"`

// httpClient is the client under all three SDKs, so that they share one policy for redirects, retries and errors.
func (j *Job) httpClient() *http.Client {
	retrying := retryablehttp.NewClient()
	retrying.Logger = nil
	retrying.RetryMax, retrying.RetryWaitMin = 3, 250*time.Millisecond
	retrying.CheckRetry = worthRetrying
	retrying.ErrorHandler = retryablehttp.PassthroughErrorHandler
	retrying.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Timeout: 2 * time.Minute, Transport: transport{j, &retryablehttp.RoundTripper{Client: retrying}}}
}

// worthRetrying never repeats a POST that may have been carried out: that would leave two comments.
func worthRetrying(_ context.Context, response *http.Response, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	return response.StatusCode == http.StatusTooManyRequests ||
		response.StatusCode >= http.StatusInternalServerError && response.Request.Method != http.MethodPost, nil
}

// transport turns every answer but success into an error, before an SDK can follow it or quote its body.
type transport struct {
	job  *Job
	next http.RoundTripper
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err != nil || response.StatusCode/100 == 2 {
		return response, err
	}
	defer response.Body.Close()
	answer := fmt.Sprintf("%d %s%s", response.StatusCode, http.StatusText(response.StatusCode), t.explanation(response.Body))
	switch {
	case response.StatusCode/100 == 3:
		return nil, fmt.Errorf("%s: the token does not follow redirects\n"+
			"  fix: use the forge's current address and the repository's current name", answer)
	// The forges answer 404 for a private repository that the token may not see.
	case response.StatusCode == http.StatusUnauthorized, response.StatusCode == http.StatusForbidden,
		response.StatusCode == http.StatusNotFound:
		return nil, fmt.Errorf("%w: %s\n  fix: use a token for this repository %s", ErrDenied, answer, t.job.Kind.permissions())
	case response.StatusCode/100 == 4 && regexp.MustCompile(unknownBranch).MatchString(answer):
		return nil, fmt.Errorf("%w: %s", errUnknownBranch, answer)
	}
	return nil, errors.New(answer)
}

// explanation returns the forge's own words, and nothing of any other body: a proxy's page may echo the request.
func (t transport) explanation(body io.Reader) string {
	// A nil pointer stands for null too, which Gitea sends where it has no more to say.
	var reply struct{ Message, Error, Errors *json.RawMessage }
	if json.NewDecoder(io.LimitReader(body, 1<<16)).Decode(&reply) != nil {
		return ""
	}
	var words []string
	for _, part := range []*json.RawMessage{reply.Message, reply.Error, reply.Errors} {
		if part != nil {
			words = append(words, strings.Fields(string(*part))...)
		}
	}
	if len(words) == 0 {
		return ""
	}
	return fmt.Sprintf(", %.300s", strings.ReplaceAll(strings.Join(words, " "), t.job.token, realm.Mask))
}
