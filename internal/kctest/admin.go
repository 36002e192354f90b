package kctest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/Nerzal/gocloak/v13"
)

// Server is a running Keycloak whose master realm has the account admin/admin.
type Server struct {
	URL     string
	Version string

	mu       sync.Mutex
	jwt      *gocloak.JWT
	renewsAt time.Time
}

// Reply is an answer of the admin API.
type Reply struct {
	Status int
	Body   []byte
	ID     string // of the object that a POST created
}

// AdminToken returns a current access token of the master realm's admin.
func (s *Server) AdminToken() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Now().Before(s.renewsAt) {
		return s.jwt.AccessToken, nil
	}
	client, ctx := gocloak.NewClient(s.URL), context.Background()
	var jwt *gocloak.JWT
	var err error
	if s.jwt != nil {
		// A refresh spares the server a password hash.
		jwt, err = client.RefreshToken(ctx, s.jwt.RefreshToken, "admin-cli", "", "master")
	}
	if s.jwt == nil || err != nil {
		if jwt, err = client.LoginAdmin(ctx, "admin", "admin", "master"); err != nil {
			return "", err
		}
	}
	s.jwt, s.renewsAt = jwt, time.Now().Add(20*time.Second)
	return jwt.AccessToken, nil
}

// Try calls the admin API at /admin/realms + subpath, whatever the status. A []byte body is sent as it is,
// and any other as JSON.
func (s *Server) Try(method, subpath string, body any) (Reply, error) {
	token, err := s.AdminToken()
	if err != nil {
		return Reply{}, err
	}
	payload, isRaw := body.([]byte)
	if !isRaw && body != nil {
		if payload, err = json.Marshal(body); err != nil {
			return Reply{}, err
		}
	}
	request, err := http.NewRequest(method, s.URL+"/admin/realms"+subpath, bytes.NewReader(payload))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	if method == http.MethodPost && subpath == "" {
		// The token must be newer than a realm to carry that realm's admin roles.
		s.mu.Lock()
		s.renewsAt = time.Time{}
		s.mu.Unlock()
	}
	answer, err := io.ReadAll(response.Body)
	return Reply{Status: response.StatusCode, Body: answer, ID: path.Base(response.Header.Get("Location"))}, err
}

// Call is Try, with a status other than 2xx as an error.
func (s *Server) Call(method, subpath string, body any) (Reply, error) {
	reply, err := s.Try(method, subpath, body)
	if err == nil && reply.Status/100 != 2 {
		err = fmt.Errorf("%s /admin/realms%s: %d %s", method, subpath, reply.Status, reply.Body)
	}
	return reply, err
}
