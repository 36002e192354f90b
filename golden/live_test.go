//go:build keycloak

package golden

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"realmsync/internal/estates"
	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

// TestLive's scripts each use a realm of their own, on the shared server, through:
//
//	deliver [-unfilled] FILE      replace the realm by the file's, and log in to it as a viewer
//	viewer ROLE...                log in with these roles alone
//	admin METHOD PATH [BODY]      call the admin API; <clients|ID> stands for an object's id
func TestLive(t *testing.T) {
	server := kctest.Shared(t)
	logIn := func(ts *testscript.TestScript, _ bool, roles []string) {
		config, remove, err := server.AddViewer("master", ts.Getenv("REALM"), roles...)
		ts.Check(err)
		ts.Defer(remove)
		for _, variable := range kctest.Environment(config) {
			name, value, _ := strings.Cut(variable, "=")
			ts.Setenv(name, value)
		}
	}
	runScripts(t, "live", server.Version, commands{
		"viewer": logIn,
		"deliver": func(ts *testscript.TestScript, _ bool, arguments []string) {
			deliver(ts, server, arguments[len(arguments)-1], !slices.Contains(arguments, "-unfilled"))
			logIn(ts, false, nil)
		},
		"admin": func(ts *testscript.TestScript, _ bool, arguments []string) {
			base := "/" + ts.Getenv("REALM")
			var body any
			if len(arguments) > 2 {
				body = []byte(withIDs(ts, server, base, arguments[2]))
			}
			_, err := server.Call(arguments[0], base+withIDs(ts, server, base, strings.TrimSuffix(arguments[1], "/")), body)
			ts.Check(err)
		},
	})
}

func deliver(ts *testscript.TestScript, server *kctest.Server, path string, filled bool) {
	file, err := realmfile.Parse(path, []byte(ts.ReadFile(path)), "")
	ts.Check(err)
	name, document := file.Realm.Text("realm"), file.Realm
	if filled {
		document, err = estates.Importable(document, name)
		ts.Check(err)
	}
	remove := func() { _, _ = server.Try(http.MethodDelete, "/"+name, nil) }
	remove()
	ts.Defer(remove)
	_, err = server.Call(http.MethodPost, "", document)
	ts.Check(err)
	ts.Setenv("REALM", name)
}

func withIDs(ts *testscript.TestScript, server *kctest.Server, base, text string) string {
	return regexp.MustCompile(`<[^<>]+\|[^<>|]+>`).ReplaceAllStringFunc(text, func(match string) string {
		collection, name, _ := strings.Cut(strings.Trim(match, "<>"), "|")
		reply, err := server.Call(http.MethodGet, base+"/"+collection, nil)
		ts.Check(err)
		var objects []realm.Object
		ts.Check(json.Unmarshal(reply.Body, &objects))
		i := slices.IndexFunc(objects, func(object realm.Object) bool { return object.Identity() == name })
		if i < 0 {
			ts.Fatalf("there is no %s", match)
		}
		return objects[i].Text("id")
	})
}
