package realm

import (
	"fmt"
	"strings"
	"testing"
)

func TestLocateFindsTheSamePlacesInShortAndLongLists(t *testing.T) {
	for _, size := range []int{3, 300} {
		var uris, roles []any
		for i := range size {
			uris, roles = append(uris, fmt.Sprint("u", i)), append(roles, Object{"name": fmt.Sprint("r", i), "description": "d"})
		}
		index := NewIndex(Object{
			"clients": []any{Object{"clientId": "c", "redirectUris": append(uris, "u1")}},
			"roles":   Object{"client": Object{"c": roles}},
			"users":   []any{Object{"username": "u", "serviceAccountClientId": "c", "enabled": true}},
		})
		for path, want := range map[string]string{
			"redirectUris/u1":        "clients/0/redirectUris/1",
			"redirectUris/u1 #2":     fmt.Sprint("clients/0/redirectUris/", size),
			"redirectUris/absent":    "clients/0/redirectUris",
			"roles/r2/description":   "roles/client/c/2/description",
			"roles/absent":           "roles/client/c",
			"serviceAccount/enabled": "users/0/enabled",
			"absent":                 "clients/0",
		} {
			if got := strings.Join(index.Locate(Ref{KindClient, "c"}, strings.Split(path, "/")), "/"); got != want {
				t.Errorf("%d items: %s is at %s, want %s", size, path, got, want)
			}
		}
	}
}
