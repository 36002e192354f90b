package estates

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"realmsync/pkg/declare"
	"realmsync/pkg/merge"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

// Examples are the folders under declarations/.
var Examples = []string{"classic-models", "fipsagents", "scout7"}

// Folder is an estate on disk, parsed and merged.
type Folder struct {
	Dir    string
	Estate *declare.Estate
	File   *realmfile.File // as it lies on disk
	Merged *merge.Result
}

// Load reads an estate. A version other than "" stands in for the configuration's `keycloak`.
func Load(dir, version string) (*Folder, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "agents", "*.yaml"))
	if err != nil {
		return nil, err
	}
	var sources []declare.Source
	for _, path := range append([]string{filepath.Join(dir, declare.ConfigFile)}, paths...) {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, declare.Source{Name: strings.TrimPrefix(path, dir+string(filepath.Separator)), Text: text})
	}
	config, err := declare.ParseConfig(sources[0])
	if err != nil {
		return nil, err
	}
	config.Keycloak = cmp.Or(version, config.Keycloak)
	folder := &Folder{Dir: dir}
	if folder.Estate, err = declare.Parse(config, sources[1:]); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, config.File))
	if err != nil {
		return nil, err
	}
	if folder.File, err = realmfile.Parse(config.File, text, config.Realm); err != nil {
		return nil, err
	}
	folder.Merged, err = merge.Merge(folder.File, folder.Estate)
	return folder, err
}

// Example loads one of the Examples, merged for a version of Keycloak.
func Example(t testing.TB, name, version string) *Folder {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	folder, err := Load(filepath.Join(filepath.Dir(thisFile), "..", "..", "declarations", name), version)
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// Secret is the value that tests give to a secret's variable.
func Secret(variable string) string { return "test-" + strings.ToLower(variable) }

// Environment sets each client's secret variable to Secret, for a start-up import.
func Environment(document realm.Object) []string {
	var variables []string
	for _, client := range document.Objects("clients") {
		if p, ok := realm.SolePlaceholder(client.Text("secret")); ok {
			variables = append(variables, p.Name+"="+Secret(p.Name))
		}
	}
	return variables
}

// Importable returns a copy under another name, with each client's secret set to Secret,
// for the admin API, which fills no placeholders.
func Importable(document realm.Object, name string) (realm.Object, error) {
	text, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	oldRole, newRole := `"default-roles-`+document.Text("realm")+`"`, `"default-roles-`+name+`"`
	decoded, err := realm.Decode([]byte(strings.ReplaceAll(string(text), oldRole, newRole)))
	copied, _ := decoded.(realm.Object)
	for _, client := range copied.Objects("clients") {
		if p, ok := realm.SolePlaceholder(client.Text("secret")); ok {
			client["secret"] = Secret(p.Name)
		}
	}
	return copied.With("realm", name), err
}
