package normal_test

import (
	"slices"
	"testing"

	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

func TestConfigCLIKeepsTheBuiltInScopes(t *testing.T) {
	old := baselineFor(t, "26.4")
	silent := parse(t, `{"realm": "r", "clientScopes": [{"name": "own", "protocol": "openid-connect"}]}`)
	asking := silent.With("attributes", realm.Object{"CreateDefaultClientScopes": "true"})
	traces := realm.Object{"de.adorsys.keycloak.config.import-checksum-default": "0"}
	whole := old.File(realm.Object{"realm": "r"}, nil).Object
	for name, c := range map[string]struct {
		baseline *normal.Baseline
		file     realm.Object
		want     bool
	}{
		"the server's own import":             {old, asking, false},
		"a file that asks":                    {old.ForConfigCLI(), asking, true},
		"a file that does not, offline":       {old.ForConfigCLI(), silent, false},
		"a realm that the tool made":          {old.ForServer(whole.With("attributes", traces)), silent, true},
		"an imported realm that it took over": {old.ForServer(silent.With("attributes", traces)), silent, false},
		"a realm that it never touched":       {old.ForServer(whole), silent, false},
	} {
		scopes := c.baseline.File(c.file, nil).Object.Objects("clientScopes")
		if got := slices.ContainsFunc(scopes, func(scope realm.Object) bool { return scope.Text("name") == "profile" }); got != c.want {
			t.Errorf("%s: has profile = %v", name, got)
		}
	}
}
