//go:build keycloak

package normal_test

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"realmsync/internal/catalogue"
	"realmsync/internal/corpus"
	"realmsync/internal/kctest"
	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

// saver writes back what the admin API gives, as the console does when a form is saved untouched.
type saver struct {
	t      *testing.T
	server *kctest.Server
	base   string
	saved  int
}

func (s *saver) save(path string) {
	reply, err := s.server.Try(http.MethodPut, s.base+path, s.server.Get(s.t, s.base+path))
	if err != nil {
		s.t.Fatal(err)
	}
	// Keycloak refuses to save some of what it imports.
	if reply.Status/100 == 2 {
		s.saved++
	}
}

// each saves the objects of a list, found at path/KEY, and returns their paths.
func (s *saver) each(path, key string) []string {
	reply, err := s.server.Try(http.MethodGet, s.base+path, nil)
	// A directory that is down may fail the list of users.
	if err != nil || reply.Status != http.StatusOK && path != "/users" {
		s.t.Fatal(path, reply.Status, err)
	}
	list, _ := realm.Decode(reply.Body)
	var paths []string
	for _, object := range (realm.Object{"": list}).Objects("") {
		paths = append(paths, path+"/"+url.PathEscape(object.Text(key)))
		s.save(paths[len(paths)-1])
	}
	return paths
}

func (s *saver) saveAll() {
	for _, path := range []string{"", "/users/profile", "/client-policies/policies", "/client-policies/profiles"} {
		s.save(path)
	}
	for _, container := range slices.Concat(s.each("/clients", "id"), s.each("/client-scopes", "id")) {
		s.each(container+"/protocol-mappers/models", "id")
		if client, _ := s.server.Get(s.t, s.base+container).(realm.Object); client.Bool("authorizationServicesEnabled") {
			s.save(container + "/authz/resource-server")
			s.each(container+"/authz/resource-server/resource", "_id")
			s.each(container+"/authz/resource-server/scope", "id")
		}
	}
	for _, provider := range s.each("/identity-provider/instances", "alias") {
		s.each(provider+"/mappers", "id")
	}
	s.each("/roles", "name")
	s.each("/authentication/required-actions", "alias")
	for _, path := range []string{"/groups", "/users", "/components", "/authentication/flows"} {
		s.each(path, "id")
	}
}

func TestSavingUnchangedIsNoDrift(t *testing.T) {
	samples := ownSamples(t)[:2]
	if kctest.Full() {
		samples = append(samples, corpus.Load(t)...)
	}
	for _, sample := range samples {
		t.Run(sample.Name, func(t *testing.T) {
			i := importSample(t, serverBaseline(t), sample)
			if i == nil {
				return
			}
			s := &saver{t: t, server: kctest.Shared(t), base: "/" + i.Name}
			if s.saveAll(); s.saved < 30 {
				t.Fatalf("only %d objects were saved", s.saved)
			}
			result := diff.Compare(i.file, i.read(t), nil)
			// Saving links service_account to a client that has one, and that changes its tokens.
			result.Changes = slices.DeleteFunc(result.Changes, func(c diff.Change) bool {
				return catalogue.Describe(c) == c.String()+" defaultClientScopes.service_account added"
			})
			expectNone(t, "after saving", result)
		})
	}
}
