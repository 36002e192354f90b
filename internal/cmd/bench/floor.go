package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// replay is the floor: a bare client that logs in, sends each GET in a file with so many in flight, and throws
// the answers away. It knows all addresses from the start, which no real reader does.
func replay(arguments []string) error {
	list, err := os.ReadFile(arguments[0])
	if err != nil {
		return err
	}
	inFlight, err := strconv.Atoi(arguments[1])
	if err != nil {
		return err
	}
	server := os.Getenv("KEYCLOAK_URL")
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: inFlight}}
	login, err := client.PostForm(server+"/realms/"+os.Getenv("KEYCLOAK_REALM")+"/protocol/openid-connect/token", url.Values{
		"grant_type": {"client_credentials"}, "client_id": {os.Getenv("KEYCLOAK_CLIENT_ID")}, "client_secret": {os.Getenv("KEYCLOAK_CLIENT_SECRET")},
	})
	if err != nil {
		return err
	}
	defer func() { _ = login.Body.Close() }()
	var token struct {
		Access string `json:"access_token"`
	}
	if err := json.NewDecoder(login.Body).Decode(&token); err != nil {
		return err
	}

	var group errgroup.Group
	group.SetLimit(inFlight)
	for _, uri := range strings.Fields(string(list)) {
		group.Go(func() error {
			request, err := http.NewRequest(http.MethodGet, server+uri, nil)
			if err != nil {
				return err
			}
			request.Header.Set("Authorization", "Bearer "+token.Access)
			response, err := client.Do(request)
			if err != nil {
				return err
			}
			defer func() { _ = response.Body.Close() }()
			if response.StatusCode == http.StatusUnauthorized || response.StatusCode >= http.StatusInternalServerError {
				return fmt.Errorf("GET %s: %s", uri, response.Status)
			}
			_, err = io.Copy(io.Discard, response.Body)
			return err
		})
	}
	return group.Wait()
}
