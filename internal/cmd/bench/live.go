package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"realmsync/internal/estates"
	"realmsync/internal/kctest"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
)

// latencies are added to each request. With none, the commands talk to the server without a proxy.
var latencies = []time.Duration{0, 20 * time.Millisecond}

// warmingRequests is how many requests the JVM gets to compile its hot paths on, before anything is timed.
const warmingRequests = 12000

// race is one estate at one latency.
type race struct {
	label                  string
	drift, floor, tofu     sample
	parallelism            int
	requests, tofuRequests int
}

func (b *bench) live(ctx context.Context) error {
	prefix, err := installPeer(ctx, b.peerPrefix)
	if err != nil {
		return err
	}
	server := &kctest.Server{URL: os.Getenv(kctest.URLVariable), Version: os.Getenv(kctest.VersionVariable)}
	warming := 0
	if server.URL == "" {
		progress("starting Keycloak")
		process, err := kctest.Start(kctest.Versions[0], kctest.Startup{})
		if err != nil {
			return err
		}
		defer process.Stop()
		server, warming = &process.Server, warmingRequests
	}
	races := make([][]race, len(latencies))
	defer func() { printRaces(server.Version, races) }()
	for _, s := range shapes()[:2] {
		sizes := b.sizes
		if s.name == "people" {
			sizes = sizes[len(sizes)-1:]
		}
		for _, size := range sizes {
			if !b.wants(s) {
				break
			}
			e := &liveEstate{bench: b, server: server, label: s.label(s.options(size), size)}
			if err := e.race(ctx, s, size, prefix, warming, races); err != nil {
				return fmt.Errorf("%s: %w", e.label, err)
			}
			warming = 0
		}
	}
	return nil
}

// liveEstate is an estate in git, on the server, and in OpenTofu's state.
type liveEstate struct {
	*bench
	server *kctest.Server
	label  string
	dir    string
	viewer keycloak.Config
	peer   peer
}

func (e *liveEstate) race(ctx context.Context, s shape, size int, prefix string, warming int, races [][]race) error {
	options := s.options(size)
	options.Realm, options.Keycloak = kctest.UniqueName("bench"), e.server.Version
	if !e.keep {
		defer func() { _, _ = e.server.Try(http.MethodDelete, "/"+options.Realm, nil) }()
	}
	if err := e.prepare(ctx, options, prefix); err != nil {
		return err
	}
	sent, err := e.record(ctx, warming)
	if err != nil {
		return err
	}
	tofuRequests := 0
	// The slowed race comes first, because its proxy counts OpenTofu's requests.
	for i, latency := range slices.Backward(latencies) {
		progress("%s: racing with %v added", e.label, latency)
		parallelisms := e.parallelisms
		if earlier := races[i]; s.name == "people" && len(earlier) > 0 {
			// Each plan of this estate takes about a minute, so it reuses the best value of the last.
			parallelisms = numbers{earlier[len(earlier)-1].parallelism}
		}
		r, err := e.raceAt(ctx, latency, parallelisms)
		if err != nil {
			return err
		}
		tofuRequests = max(tofuRequests, r.tofuRequests)
		r.label, r.requests, r.tofuRequests = e.label, sent, tofuRequests
		races[i] = append(races[i], r)
	}
	return nil
}

func (e *liveEstate) prepare(ctx context.Context, options estates.Options, prefix string) error {
	progress("%s: loading", e.label)
	e.dir = filepath.Join(e.bench.dir, options.Realm)
	folder, err := estates.Write(e.dir, options)
	if err != nil {
		return err
	}
	// Both tools log in as a client of the realm. The provider does not start without manage-realm.
	document := folder.File.Realm
	e.peer = peer{prefix: prefix, dir: e.dir + "-tofu"}
	document, e.viewer = e.withAccount(document, "realmsync", kctest.ViewRoles)
	document, e.peer.account = e.withAccount(document, "tofu", slices.Concat(kctest.ViewRoles, []string{"manage-realm"}))
	file, err := folder.File.Rewrite(document)
	if err != nil {
		return err
	}
	if document, err = estates.Importable(document, options.Realm); err != nil {
		return err
	}
	if err := errors.Join(os.WriteFile(filepath.Join(e.dir, file.Name), file.Bytes(), 0o600), load(e.server, document)); err != nil {
		return err
	}
	live, err := read(ctx, e.viewer)
	if err != nil {
		return err
	}
	resources := resourcesOf(document, live)
	progress("%s: filling OpenTofu's state with %d resources", e.label, len(resources))
	if err := e.peer.prepare(ctx, resources); err != nil {
		return err
	}
	return commitAll(ctx, e.dir)
}

// withAccount adds a client whose service account has the admin roles.
func (e *liveEstate) withAccount(document realm.Object, id string, roles []string) (realm.Object, keycloak.Config) {
	name, variable := document.Text("realm"), strings.ToUpper(id)+"_SECRET"
	client := realm.Object{
		"clientId": id, "secret": realm.Braced.Spell(variable), "enabled": true, "serviceAccountsEnabled": true, "standardFlowEnabled": false,
		"fullScopeAllowed": true, "defaultClientScopes": []any{"basic", "roles", "service_account"}, "optionalClientScopes": []any{},
	}
	account := realm.Object{
		"username": "service-account-" + id, "serviceAccountClientId": id, "enabled": true,
		"clientRoles": realm.Object{"realm-management": realm.ListOf(roles)},
	}
	document = document.With("clients", append(slices.Clip(document.List("clients")), client))
	document = document.With("users", append(slices.Clip(document.List("users")), account))
	return document, keycloak.Config{URL: e.server.URL, Realm: name, LoginRealm: name, ClientID: id, ClientSecret: estates.Secret(variable)}
}

func read(ctx context.Context, config keycloak.Config) (realm.Object, error) {
	client, err := keycloak.Connect(ctx, config)
	if err != nil {
		return nil, err
	}
	defer client.Close(ctx)
	reading, err := client.Read(ctx, keycloak.ReadOptions{AllUsers: true})
	if err != nil {
		return nil, err
	}
	return reading.Realm, nil
}

func credentials(account keycloak.Config, url string) []string {
	account.URL = url
	return kctest.Environment(account)
}

func (e *liveEstate) drift(url string) command {
	return command{arguments: []string{e.program, "drift"}, dir: e.dir, env: credentials(e.viewer, url)}
}

func (e *liveEstate) floor(url string) command {
	self, _ := os.Executable()
	return command{arguments: []string{self, replayMode, e.dir + ".requests", strconv.Itoa(keycloak.DefaultConcurrency)}, env: credentials(e.viewer, url)}
}

// record notes drift's requests for the floor, warms the server on them, and returns their number.
func (e *liveEstate) record(ctx context.Context, warming int) (int, error) {
	p, err := startProxy(e.server.URL, 0)
	if err != nil {
		return 0, err
	}
	defer p.Close()
	if _, err := e.drift(p.URL).once(ctx); err != nil {
		return 0, err
	}
	gets, sent := p.take()
	if err := os.WriteFile(e.dir+".requests", []byte(strings.Join(gets, "\n")), 0o600); err != nil {
		return 0, err
	}
	for done := 0; done < max(warming, 2*sent); done += sent {
		if _, err := e.floor(e.server.URL).once(ctx); err != nil {
			return 0, err
		}
	}
	return sent, nil
}

func (e *liveEstate) raceAt(ctx context.Context, latency time.Duration, parallelisms numbers) (r race, err error) {
	p, err := startProxy(e.server.URL, latency)
	if err != nil {
		return r, err
	}
	defer p.Close()
	url := p.URL
	if latency == 0 {
		url = e.server.URL
	}
	for _, parallelism := range parallelisms {
		s, err := e.peer.plan(url, parallelism).median(ctx, 1)
		if err != nil {
			return r, err
		}
		if r.parallelism == 0 || s.Wall < r.tofu.Wall {
			r.tofu, r.parallelism = s, parallelism
		}
		_, sent := p.take()
		r.tofuRequests = sent / s.Runs
	}
	if r.drift, err = e.drift(url).median(ctx, 5); err != nil {
		return r, err
	}
	r.floor, err = e.floor(url).median(ctx, 5)
	return r, err
}

func printRaces(version string, races [][]race) {
	for i, latency := range latencies {
		var rows [][]string
		for _, r := range races[i] {
			rows = append(rows, []string{
				r.label, duration(r.drift.Wall), fmt.Sprintf("%s (%d)", duration(r.tofu.Wall), r.parallelism), times(r.tofu.Wall, r.drift.Wall),
				duration(r.floor.Wall), duration(r.floor.Wall*5/4 + 30*time.Millisecond),
				megabytes(r.drift.Memory) + " / " + megabytes(r.tofu.Memory), fmt.Sprintf("%d / %d", r.requests, r.tofuRequests),
			})
		}
		printTable(fmt.Sprintf("Keycloak %s on loopback, with %d ms added to each request", version, latency.Milliseconds()), []string{
			"Estate", "`drift`", "`tofu plan` (its best `-parallelism`)", "Faster by", "Floor", "1.25 × floor + 30 ms", "Memory: `drift` / `tofu`", "Requests: `drift` / `tofu`",
		}, rows)
	}
}
