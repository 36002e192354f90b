// Package estates gives tests and benchmarks their estates: the examples, and seeded ones of any size.
package estates

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/merge"
	"realmsync/pkg/realm"
)

// Options describe a generated estate. The same options give the same bytes.
type Options struct {
	Agents   int // beside one front end; the first is the assistant, which calls "*" and holds no data
	Seed     uint64
	Dense    bool   // every agent calls every other; otherwise each calls up to two
	Realm    string // default: generated
	Keycloak string // default: 26.7

	// Hand-written parts of the realm.
	Roles, Groups, Users int
	GroupDepth           int // default: 3

	Unapplied bool // leave the managed objects out of the realm file
}

// configMapRoom leaves space under Kubernetes' 1 MiB for a test to add agents. A larger realm is a plain JSON file.
const configMapRoom = 800 << 10

// AgentName returns the name, and so the client id and file name, of the i-th agent.
func AgentName(i int) string { return fmt.Sprintf("agent-%04d", i) }

// Write generates an estate in dir.
func Write(dir string, o Options) (*Folder, error) {
	o.Realm, o.Keycloak, o.GroupDepth = cmp.Or(o.Realm, "generated"), cmp.Or(o.Keycloak, "26.7"), cmp.Or(o.GroupDepth, 3)
	random := rand.New(rand.NewPCG(o.Seed, 1))
	files := map[string]string{"agents/chat.yaml": frontEnd}
	for i := range o.Agents {
		files["agents/"+AgentName(i)+".yaml"] = o.declaration(i, random)
	}
	document := o.handWritten(random)
	folder, err := o.store(dir, files, document, true)
	if err != nil {
		return nil, err
	}
	files = map[string]string{}
	if !o.Unapplied {
		document = folder.Merged.Realm
		files[merge.SecretExampleFile] = string(merge.SecretExample(folder.Estate.Config, folder.Merged.Secrets))
	}
	if err := os.Remove(filepath.Join(dir, folder.File.Name)); err != nil {
		return nil, err
	}
	return o.store(dir, files, document, o.Agents >= 1000)
}

func (o Options) store(dir string, files map[string]string, document realm.Object, asPlainJSON bool) (*Folder, error) {
	encoded, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return nil, err
	}
	name, text := o.Realm+"-realm.json", string(encoded)
	if !asPlainJSON && len(text) < configMapRoom {
		name, text = "configmap-realm.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: keycloak-realm\ndata:\n  "+
			name+": |\n    "+strings.ReplaceAll(text, "\n", "\n    ")
	}
	files[name], files[declare.ConfigFile] = text+"\n", o.config(name)
	if err := os.MkdirAll(filepath.Join(dir, "agents"), 0o750); err != nil {
		return nil, err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	return Load(dir, "")
}

func (o Options) domains() int { return max(2, o.Agents/10) }

func domainName(i int) string { return fmt.Sprintf("domain-%03d", i) }

func (o Options) config(file string) string {
	var resources, roles strings.Builder
	for i := range o.domains() {
		fmt.Fprintf(&resources, "  %[1]s: {scopes: [%[1]s:read, %[1]s:write]}\n", domainName(i))
		fmt.Fprintf(&roles, "  %[1]s-writer: [%[1]s:write]\n", domainName(i))
	}
	return fmt.Sprintf("version: 1\nid: generated\nrealm: %s\nkeycloak: %q\nfile: %s\nresources:\n%sroles:\n%spolicy:\n  no_data: [%s]\n",
		o.Realm, o.Keycloak, file, &resources, &roles, AgentName(0))
}

const frontEnd = "name: chat\nsurfaces: [frontend]\nredirect_uris: [https://chat.example.test/callback]\na2a_calls: [agent-0000]\n"

func (o Options) declaration(i int, random *rand.Rand) string {
	text := fmt.Sprintf("name: %s\nowner: team-%d\n", AgentName(i), i%20)
	if i == 0 {
		return text + "surfaces: [conversational]\na2a_calls: [\"*\"]\n"
	}
	domain, writes, isAutonomous := domainName(random.IntN(o.domains())), i%3 == 0, i%4 == 0
	surface, scopes := declare.Conversational, domain+":read"
	if writes {
		scopes += ", " + domain + ":write"
	}
	if isAutonomous {
		surface = declare.Autonomous
	}
	text += fmt.Sprintf("surfaces: [%s]\nmcp_servers: [%s]\nscopes: [%s]\n", surface, domain, scopes)
	if writes && isAutonomous {
		text += fmt.Sprintf("service_account_roles: [%s-writer]\n", domain)
	}
	calls := []string{`"*"`}
	if !o.Dense {
		calls = nil
		for range random.IntN(3) {
			if callee := 1 + random.IntN(o.Agents-1); callee != i {
				calls = append(calls, AgentName(callee))
			}
		}
	}
	return text + "a2a_calls: [" + strings.Join(calls, ", ") + "]\n"
}
