// Command baseline records what a Keycloak server puts into a realm by itself, for package normal.
//
//	withkeycloak -versions all go run ./internal/cmd/baseline [-out DIR]
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/Nerzal/gocloak/v13"

	"realmsync/internal/kctest"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

const userStorage = "org.keycloak.storage.UserStorageProvider"

func main() {
	out := flag.String("out", "pkg/realm/normal/baselines", "folder to write VERSION.json into")
	flag.Parse()
	if err := run(*out); err != nil {
		fmt.Fprintln(os.Stderr, "baseline:", err)
		os.Exit(1)
	}
}

func run(out string) error {
	server := &kctest.Server{URL: os.Getenv(kctest.URLVariable)}
	if server.URL == "" {
		return errors.New("no Keycloak: run `make baselines`")
	}
	info, err := serverInfo(server)
	if err != nil {
		return err
	}
	samples := normal.Samples{Version: info.Object("systemInfo").Text("version")}
	if samples.Empty, err = importAndRead(server, realm.Object{}); err != nil {
		return err
	}
	if samples.Probe, err = importAndRead(server, probe()); err != nil {
		return err
	}
	samples.ComponentKeys = componentKeys(info, samples.Probe)
	if samples.EventTypes, err = defaultEventTypes(server); err != nil {
		return err
	}
	text, err := json.MarshalIndent(normal.Record(samples), "", "\t")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, samples.Version+".json"), append(text, '\n'), 0o644)
}

func serverInfo(server *kctest.Server) (realm.Object, error) {
	token, err := server.AdminToken()
	if err != nil {
		return nil, err
	}
	reply, err := gocloak.NewClient(server.URL).GetRequestWithBearerAuth(context.Background(), token).Get(server.URL + "/admin/serverinfo")
	if err != nil {
		return nil, err
	}
	decoded, err := realm.Decode(reply.Body())
	if info, _ := decoded.(realm.Object); info.Has("componentTypes") {
		return info, nil
	}
	return nil, errors.Join(fmt.Errorf("serverinfo answered %s", reply.Status()), err)
}

// defaultEventTypes asks the master realm of a server on which nobody has configured events.
func defaultEventTypes(server *kctest.Server) ([]string, error) {
	reply, err := server.Call(http.MethodGet, "/master/events/config", nil)
	var config struct{ EnabledEventTypes []string }
	if err == nil {
		err = json.Unmarshal(reply.Body, &config)
	}
	return config.EnabledEventTypes, err
}

func importAndRead(server *kctest.Server, document realm.Object) (realm.Object, error) {
	name, ctx := kctest.UniqueName("baseline"), context.Background()
	if _, err := server.Call(http.MethodPost, "", document.With("realm", name)); err != nil {
		return nil, err
	}
	defer func() { _, _ = server.Try(http.MethodDelete, "/"+name, nil) }()
	client, err := keycloak.Connect(ctx, keycloak.Config{URL: server.URL, Realm: name, User: "admin", Password: "admin"})
	if err != nil {
		return nil, err
	}
	defer client.Close(ctx)
	reading, err := client.Read(ctx, keycloak.ReadOptions{})
	if err != nil {
		return nil, err
	}
	if len(reading.Gaps) > 0 {
		return nil, fmt.Errorf("the reading has gaps: %v", reading.Gaps)
	}
	return reading.Realm, nil
}

// probe returns a realm of bare objects, whose defaults the server then shows.
func probe() realm.Object {
	// The server lists nowhere the settings that all user storage providers share. It shows those that it knows.
	shared := realm.Object{"enabled": []any{"false"}, "cachePolicy": []any{"DEFAULT"}, "removeInvalidUsersEnabled": []any{"false"}}
	for _, key := range []string{"priority", "fullSyncPeriod", "changedSyncPeriod", "batchSizeForSync", "maxLifespan", "evictionDay", "evictionHour", "evictionMinute"} {
		shared[key] = []any{"1"}
	}
	return realm.Object{
		"adminPermissionsEnabled": true,
		"clients":                 []any{realm.Object{"clientId": normal.ProbeClient}},
		"components":              realm.Object{userStorage: []any{realm.Object{"name": "probe", "providerId": "kerberos", "config": shared}}},
	}
}

// componentKeys lists the settings that each built-in provider of components declares.
func componentKeys(info, probed realm.Object) realm.Object {
	keys := realm.Object{}
	for _, providerType := range []string{userStorage, "org.keycloak.storage.ldap.mappers.LDAPStorageMapper",
		"org.keycloak.keys.KeyProvider", "org.keycloak.services.clientregistration.policy.ClientRegistrationPolicy"} {
		for _, provider := range info.Object("componentTypes").Objects(providerType) {
			var names []string
			for _, property := range provider.Objects("properties") {
				names = append(names, property.Text("name"))
			}
			for _, component := range probed.Object("components").Objects(providerType) {
				if providerType == userStorage {
					names = append(names, component.Object("config").Keys()...)
				}
			}
			slices.Sort(names)
			keys[provider.Text("id")] = realm.ListOf(slices.Compact(names))
		}
	}
	return keys
}
