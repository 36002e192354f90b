package corpus

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unique"
	"unsafe"

	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
)

// Prepared is a sample under a name of its own, with fresh ids, and with nothing that Keycloak would dial.
type Prepared struct {
	Name    string
	Written realm.Object      // secrets are sealed, and placeholders are text
	Vars    map[string]string // made-up values for the placeholders that have no default
	Filled  realm.Object      // what to send to Keycloak: placeholders are filled, and secrets are in clear
}

var uuid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// Prepare makes a sample safe to import into a server that other tests use too.
func (s Sample) Prepare(t testing.TB) Prepared {
	t.Helper()
	p := Prepared{Name: kctest.UniqueName("corpus"), Vars: map[string]string{}}
	fresh := map[string]string{}
	renew := func(id string) string {
		if fresh[id] == "" {
			b := make([]byte, 16)
			_, _ = rand.Read(b)
			fresh[id] = fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		}
		return fresh[id]
	}
	// Ids are unique across the realms of a server.
	p.Written, _ = rewrite(s.Realm, "", func(field, text string) any {
		if (field == "id" || field == "_id" || field == "internalId") && !uuid.MatchString(text) {
			return renew(text)
		}
		return uuid.ReplaceAllStringFunc(text, renew)
	}).(realm.Object)
	p.Written["realm"] = p.Name
	delete(p.Written, "id")
	if setting, ok := realm.SolePlaceholder(p.Written.Text("sslRequired")); ok {
		// Without its default it is filled with none, under which providers on plain HTTP import.
		p.Written["sslRequired"] = setting.Form.Spell(setting.Name)
	}
	for _, client := range p.Written.Objects("clients") {
		overrides := client.Object("authenticationFlowBindingOverrides")
		for binding := range overrides {
			if id := fresh[overrides.Text(binding)]; id != "" {
				overrides[binding] = id
			}
		}
	}
	disarm(p.Written, deadEnd(t))
	p.Filled, _ = rewrite(reveal(p.Written), "", filler{p.Vars}.fill).(realm.Object)
	return p
}

// Import sends the realm to the server, and has it deleted when the test ends. A refusal is in the reply.
func (p Prepared) Import(t testing.TB, server *kctest.Server) kctest.Reply {
	t.Helper()
	reply, err := server.Try(http.MethodPost, "", p.Filled)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Try(http.MethodDelete, "/"+url.PathEscape(p.Name), nil) })
	return reply
}

// deadEnd returns the address of a loopback listener that hangs up on everyone.
func deadEnd(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			_ = connection.Close()
		}
	}()
	return listener.Addr().String()
}

// disarm changes, at any depth, what makes Keycloak reach out while it imports, reads or saves a realm.
func disarm(value any, address string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			disarm(item, address)
		}
	case realm.Object:
		delete(v, "sectorIdentifierUri")
		for key, target := range map[string]string{
			"connectionUrl": "ldap://" + address, "metadataDescriptorUrl": "https://" + address, "keystore": "/nonexistent", "keyTab": "/nonexistent",
		} {
			if _, isList := v[key].([]any); isList {
				v[key] = []any{target}
			} else if v.Has(key) {
				v[key] = target
			}
		}
		if id := v.Text("providerId"); strings.HasPrefix(id, "linkedin") || len(realm.Placeholders(id)) > 0 && v.Has("alias") {
			v["providerId"] = "oidc"
		}
		for _, child := range v {
			disarm(child, address)
		}
	}
}

// reveal returns a deep copy with secrets in clear. The product has no way to do this, on purpose.
func reveal(value any) any {
	switch v := value.(type) {
	case realm.Secret:
		return (*unique.Handle[string])(unsafe.Pointer(&v)).Value()
	case realm.Object:
		copied := make(realm.Object, len(v))
		for key, child := range v {
			copied[key] = reveal(child)
		}
		return copied
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = reveal(item)
		}
		return copied
	}
	return value
}
