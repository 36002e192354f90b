package keycloak

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"sync"

	"realmsync/pkg/realm"
)

const maxAnswerBytes = 512 << 20

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// fetch returns the decoded answer to a GET below /admin/, which must be of the same JSON type as like.
func (c *Client) fetch(ctx context.Context, path string, like any) (any, error) {
	var value any
	for tries := 1; ; tries++ {
		token, err := c.session.token(ctx)
		if err != nil {
			return nil, err
		}
		err = c.session.pacer.persist(ctx, func(ctx context.Context) (err error) {
			value, err = c.fetchOnce(ctx, path, token, like)
			return err
		})
		switch {
		case err == nil:
			return value, nil
		case !answered(err, http.StatusUnauthorized):
			return nil, fmt.Errorf("GET /admin/%s: %w", path, err)
		case !c.session.reject(token) || tries == 3:
			return nil, fmt.Errorf("GET /admin/%s: %w\n  fix: the token has expired, or was issued under another address than --url; "+
				"from Keycloak 26.8.2 it also needs the client scope kc-admin-api", path, err)
		}
	}
}

func (c *Client) fetchOnce(ctx context.Context, path, token string, like any) (any, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.config.URL+"/admin/"+path, nil)
	if err != nil {
		return nil, final{err}
	}
	// Thousands of these go out, so they skip resty's middleware.
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Accept": {"application/json"}, "User-Agent": {userAgent}}
	response, err := c.api.RestyClient().GetClient().Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(body)
	body.Reset()
	if _, err := body.ReadFrom(io.LimitReader(response.Body, maxAnswerBytes)); err != nil {
		return nil, fmt.Errorf("the answer was cut short: %w", err)
	}
	// The decoder's own message could quote a secret.
	value, err := realm.Decode(body.Bytes())
	switch {
	case err == nil && reflect.TypeOf(value) == reflect.TypeOf(like):
		return value, nil
	case body.Len() == maxAnswerBytes:
		return nil, final{fmt.Errorf("the answer is larger than %d MiB", maxAnswerBytes>>20)}
	case body.Len() == 0:
		return nil, errors.New("the answer is empty")
	case bytes.HasPrefix(bytes.TrimSpace(body.Bytes()), []byte("<")):
		return nil, errors.New("the answer is an HTML page, not JSON: is a proxy or a login page in the way?")
	case err != nil:
		return nil, errors.New("the answer is truncated, or is not JSON")
	case value == nil:
		return nil, errors.New("the answer is null")
	}
	return nil, errors.New("the answer is JSON of another shape than Keycloak's")
}
