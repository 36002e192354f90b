//go:build keycloak

package main

import (
	"archive/zip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"realmsync/internal/catalogue"
	"realmsync/internal/estates"
	"realmsync/internal/gittest"
	"realmsync/internal/kctest"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/realm"
)

// contents returns the text of every file below a folder, with workbooks unpacked.
func contents(t *testing.T, files fs.FS, dir string) string {
	t.Helper()
	var all strings.Builder
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if strings.HasSuffix(name, ".xlsx") {
			workbook, err := zip.OpenReader(filepath.Join(dir, name))
			if err == nil {
				all.WriteString(contents(t, workbook, ""))
				err = workbook.Close()
			}
			return err
		}
		text, err := fs.ReadFile(files, name)
		all.Write(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func TestNoCanaryReachesAnyOutput(t *testing.T) {
	server, name, sh := imported(t)
	repo := gittest.At(t, sh.dir)
	repo.Commit("Start")
	repo.Git("tag", "start")
	admin := keycloak.Config{URL: server.URL, Realm: name, User: "admin", Password: "admin"}
	planted := 0
	for _, edit := range catalogue.Edits(name) {
		if edit.PlantsCanary() {
			edit.Apply(t, server, kctest.Read(t, admin, keycloak.ReadOptions{AllUsers: true}).Realm)
			planted++
		}
	}
	server.Must(t, http.MethodPost, "/"+name+"/clients", realm.Object{
		"clientId": "planted", "protocol": "saml", "secret": "canary-new", "attributes": realm.Object{
			"saml.signing.private.key": "canary-key", "saml.encryption.private.key": "canary-key", "client.secret.rotated": "canary-rotated",
		},
	})
	if events := string(server.Must(t, http.MethodGet, "/"+name+"/admin-events?max=500", nil).Body); planted == 0 || !strings.Contains(events, catalogue.Canary) {
		t.Fatalf("%d edits planted a canary, and the admin events hold none", planted)
	}
	outside := t.TempDir()
	repo.Write("secrets.env", "WORKER_SECRET=canary-worker\nCRON_SECRET=canary-wrong\n")
	repo.Write("realmsync.yaml", "id: test\nfile: realm.json\nkeycloak: '"+server.Version+"'\n")
	repo.Write("agents/a.yaml", "name: a\nsurfaces: [autonomous]\n")
	repo.Write("realm.json", strings.NewReplacer("canary-smtp", "canary-changed", `"clientId": "cron"`, `"clientId": "cron", "name": "Cron"`).Replace(repo.Read("realm.json")))
	said := ""
	for _, line := range []string{
		"plan", "plan --base start", "drift --secrets secrets.env", "check", "check --live", "diff realm.json live",
		"explain worker --live", "explain --graph", "export --since start --out " + outside + "/live-", "export --offline --out " + outside + "/file-",
		"init --live --realm " + name + " --dir " + outside + "/init-", "init --file realm.json --dir " + outside + "/adopt-",
	} {
		for _, format := range []string{"text", "markdown", "json"} {
			arguments := strings.Fields(strings.TrimSuffix(line, "-") + map[bool]string{true: format}[strings.HasSuffix(line, "-")])
			exit, output := sh.start(append(arguments, "--format", format, "--verbose")...).finish()
			if said += output; exit == 1 {
				t.Errorf("%s: %.2000s", line, output[max(0, strings.Index(output, "error:")):])
			}
		}
	}
	said += sh.expect(0, "build") + sh.expect(3, "check", "--format", "sarif") + sh.expect(3, "check", "--format", "github")
	repo.Commit("Edit")
	before := strings.Count(repo.Read("realm.json"), catalogue.Canary)
	said += sh.expect(0, "apply")
	_, pulled := sh.start("pull", "--format", "json", "--verbose").finish()
	wantIn(t, pulled, `"name": "planted"`)
	said += pulled + repo.Git("log", "--format=%B") + contents(t, os.DirFS(outside), outside)
	if i := strings.Index(said, catalogue.Canary); i >= 0 {
		t.Errorf("a canary got out: %s", said[max(0, i-600):min(len(said), i+100)])
	}
	if strings.Count(repo.Read("realm.json"), catalogue.Canary) > before {
		t.Error("pull wrote a canary")
	}
}

// crowd returns a realm past every default page size, with nested groups and composite roles.
func crowd(name string, people int) realm.Object {
	random := rand.New(rand.NewPCG(8, 8))
	roles := []any{realm.Object{"name": "writer"}, realm.Object{"name": "r0", "composites": realm.Object{"realm": []any{"writer"}}}}
	for i := 1; i < 120; i++ {
		role := realm.Object{"name": fmt.Sprint("r", i)}
		if i%3 == 0 {
			role["composites"] = realm.Object{"realm": []any{fmt.Sprint("r", random.IntN(i))}}
		} else if i%40 == 1 {
			role["composites"] = realm.Object{"client": realm.Object{"realm-management": []any{"view-users"}}}
		}
		roles = append(roles, role)
	}
	someRole := func() []any { return []any{fmt.Sprint("r", random.IntN(12)*random.IntN(10))} }
	var paths []string
	var groups func(parent string, depth int) []any
	groups = func(parent string, depth int) (list []any) {
		for i := range []int{2, 12, 1, 1, 0}[depth] {
			path := fmt.Sprint(parent, "/g", i)
			paths = append(paths, path)
			group := realm.Object{"name": fmt.Sprint("g", i), "subGroups": append([]any{}, groups(path, depth+1)...)}
			if depth > 0 && random.IntN(3) == 0 {
				group["realmRoles"] = someRole()
			}
			list = append(list, group)
		}
		return list
	}
	document := realm.Object{
		"realm": name, "enabled": true, "organizationsEnabled": true, "roles": realm.Object{"realm": roles}, "groups": groups("", 0),
		"clientScopes": []any{realm.Object{"name": "data:write", "protocol": "openid-connect"}}, "scopeMappings": []any{realm.Object{"clientScope": "data:write", "roles": []any{"writer"}}},
	}
	var users, organizations, members, resources []any
	for i := range people {
		users = append(users, realm.Object{"username": fmt.Sprint("u", i), "enabled": true, "realmRoles": someRole(), "groups": []any{paths[random.IntN(len(paths))]}})
	}
	for i := range 12 {
		members = append(members, realm.Object{"username": fmt.Sprint("u", i)})
		organizations = append(organizations, realm.Object{"name": fmt.Sprint("o", i), "alias": fmt.Sprint("o", i), "domains": []any{realm.Object{"name": fmt.Sprint("o", i, ".example.test")}}})
	}
	organizations[11].(realm.Object)["members"] = members
	for i := range 110 {
		resources = append(resources, realm.Object{"name": fmt.Sprint("resource", i)})
	}
	document["clients"] = []any{realm.Object{"clientId": "api", "authorizationServicesEnabled": true, "authorizationSettings": realm.Object{"resources": resources}}}
	return document.With("users", users).With("organizations", organizations)
}

func TestALargeRealmIsReadWholeAndLeftAsItIs(t *testing.T) {
	server, name, people := kctest.Shared(t), kctest.UniqueName("crowd"), 150
	if kctest.Full() {
		people = 5000
	}
	document := crowd(name, people)
	server.Import(t, name, document.With("users", document.List("users")[:100]))
	for batch := range slices.Chunk(document.List("users")[100:], 100) {
		server.Must(t, http.MethodPost, "/"+name+"/partialImport", realm.Object{"ifResourceExists": "FAIL", "users": batch})
	}
	viewer := server.Viewer(t, name, server.RolesWithOrganizations()...)
	repo := gittest.New(t)
	repo.Write("realm.json", jsonOf(t, document))
	sh := shell{t: t, dir: repo.Dir, env: kctest.Environment(viewer)}
	state := func() string {
		return jsonOf(t, server.Get(t, "/"+name+"/users/count?exact=false")) + jsonOf(t, server.Get(t, "/"+name+"/users?username=service-account-")) +
			string(server.Must(t, http.MethodPost, "/"+name+"/partial-export?exportClients=true&exportGroupsAndRoles=true", nil).Body)
	}
	before := state()
	if output := sh.expect(0, "drift", "--file", "realm.json"); strings.Contains(output, "unavailable") {
		t.Error(output)
	}
	sh.expect(0, "export", "--realm", name, "--out", "review")
	if len(state()) != len(before) {
		t.Error("reading changed the realm")
	}

	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(repo.Read("review/role-holders.csv"), "\uFEFF"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	listed, column := map[string]bool{}, slices.Index(rows[0], "Role")
	for _, row := range rows[1:] {
		listed[row[0]+" "+row[column]] = true
	}
	management := server.IDOfClient(t, name, "realm-management")
	var users []realm.Object
	for len(users) < people {
		users = append(users, realm.Object{"": server.Get(t, fmt.Sprintf("/%s/users?briefRepresentation=true&first=%d&max=100", name, len(users)))}.Objects("")...)
	}
	held := 0
	for _, user := range users {
		for role, container := range map[string]string{"writer": "realm", "realm-management/view-users": "clients/" + management} {
			effective := realm.Object{"": server.Get(t, "/"+name+"/users/"+user.Text("id")+"/role-mappings/"+container+"/composite")}.Objects("")
			holds := slices.ContainsFunc(effective, func(r realm.Object) bool { return r.Text("name") == filepath.Base(role) })
			if holds != listed[user.Text("username")+" "+role] {
				t.Errorf("Keycloak says %v of %s and %s, and the export does not", holds, user.Text("username"), role)
			} else if holds {
				held++
			}
		}
	}
	if t.Logf("%d holdings among %d users agree", held, people); held < people/10 {
		t.Error("too few hold a role for that to show much")
	}
}

// The number of requests is what makes drift fast: two for each client, one for each scope and service account.
func TestTheNumberOfRequests(t *testing.T) {
	server, name := kctest.Shared(t), kctest.UniqueName("count")
	_, folder, sh := generated(t, estates.Options{Agents: 20, Realm: name, Keycloak: server.Version})
	document, err := estates.Importable(folder.File.Realm, name)
	if err != nil {
		t.Fatal(err)
	}
	server.Import(t, name, document)
	viewer := server.Viewer(t, name)
	var sent atomic.Int32
	sh.with(kctest.Environment(viewer)...).behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if sent.Add(1); r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "/token") {
			t.Errorf("%s %s", r.Method, r.URL)
		}
		server.ServeHTTP(w, r)
	}).expect(0, "drift")
	live := kctest.Read(t, viewer, keycloak.ReadOptions{}).Realm
	allowed := 2*len(live.List("clients")) + len(live.List("clientScopes")) + len(live.List("users")) + 60
	if t.Logf("%d requests, of %d allowed", sent.Load(), allowed); int(sent.Load()) > allowed {
		t.Error("too many")
	}
}

func jsonOf(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
