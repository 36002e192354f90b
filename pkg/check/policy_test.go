package check

import (
	"strings"
	"testing"

	"github.com/fluxcd/pkg/envsubst"

	"realmsync/pkg/declare"
	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

func parseEstate(t *testing.T, settings string) *declare.Estate {
	t.Helper()
	text := "version: 1\nid: demo\n" + settings + "\n"
	if !strings.Contains(settings, "file:") {
		text += "file: realm.yaml\n"
	}
	config, err := declare.ParseConfig(declare.Source{Name: declare.ConfigFile, Text: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	estate, err := declare.Parse(config, nil)
	if err != nil {
		t.Fatal(err)
	}
	return estate
}

type outcome string

const (
	absent   outcome = "absent"
	reported outcome = "reported"
	blocks   outcome = "blocks"
	excused  outcome = "excused"
)

func exceptionFor(rule, expires string) string {
	return "policy: {exceptions: [{rule: " + rule + ", object: client/a, owner: o, reason: r, expires: " + expires + "}]}"
}

const (
	anyHost   = `clients: [{clientId: a, redirectUris: ["*"]}]`
	holdsData = `clientTemplates: [{name: "sales:read", protocol: openid-connect}], clients: [{clientId: a, serviceAccountsEnabled: true, defaultClientScopes: ["sales:read"]}]`
	sales     = "resources: {sales: {scopes: [\"sales:read\"]}}\n"
	noData    = "policy: {no_data: [a]}"
	unchanged = "ignore: []"
)

var clientA = realm.Ref{Kind: realm.KindClient, Name: "a"}

// estateCases judge a realm under a configuration, and if base is set, under a pull request's base too.
var estateCases = []struct {
	code                string
	want                outcome
	realm, config, base string
	adjust              func(*Input)
}{
	{code: "placeholder-undeclared", want: blocks, realm: `displayName: "${X}"`},
	{code: "placeholder-undeclared", want: absent, realm: `displayName: "${X}"`, config: "environments: {dev: {vars: {X: x}}}"},
	{code: "placeholder-undeclared", want: absent, realm: `displayName: "${X}"`, config: "vars: {X: x}", base: "vars: {X: y}"},
	{code: "placeholder-undeclared", want: blocks, realm: `displayName: "${X}"`, config: "vars: {X: x}", base: unchanged},
	{code: "placeholder-undeclared", want: blocks, realm: `displayName: "$(file:UTF-8:/run/key)"`, config: "placeholders: config-cli"},
	{code: "placeholder-unfilled", want: blocks, realm: `clients: [{clientId: a, secret: "$(env:A)"}]`},
	{code: "placeholder-unfilled", want: blocks, realm: `clients: [{clientId: a, secret: "${A}"}]`, config: "placeholders: config-cli"},
	{code: "placeholder-unfilled", want: absent, realm: `clients: [{clientId: a, secret: "$${A}"}]`, config: "placeholders: keycloak-behind-flux"},
	{code: "secret-missing", want: blocks, realm: `clients: [{clientId: a, secret: "${A}"}]`, adjust: func(in *Input) { in.SecretKeys = map[string]realm.Secret{} }},
	{code: "secret-missing", want: absent, realm: `clients: [{clientId: a, secret: "${A}"}]`, adjust: func(in *Input) { in.SecretKeys = map[string]realm.Secret{"A": {}} }},
	{code: "flux-rejects", want: blocks, realm: `clients: [{clientId: a, secret: "${vault.a}"}]`, config: "placeholders: flux"},
	{code: "flux-rejects", want: absent, realm: `clients: [{clientId: a, secret: "${vault.a}"}]`},
	{code: "flux-alters", want: blocks, realm: `clients: [{clientId: a, rootUrl: "${authBaseUrl}"}]`, config: "placeholders: flux"},
	{code: "flux-alters", want: blocks, realm: `clients: [{clientId: a, secret: "${A}"}]`, config: "placeholders: keycloak-behind-flux"},
	{code: "flux-alters", want: absent, realm: `clients: [{clientId: a, rootUrl: "$${authBaseUrl}", secret: "${A}"}]`, config: "placeholders: flux"},
	{code: "flux-alters", want: absent, realm: `displayName: "${role_x}"`, config: "placeholders: flux", adjust: func(in *Input) {
		in.File.Metadata.Annotations = map[string]string{"kustomize.toolkit.fluxcd.io/substitute": "disabled"}
	}},
	{code: "file-lags", want: reported, adjust: func(in *Input) { in.Lagging = []realm.Ref{clientA} }},
	{code: "file-lags", want: absent},
	{code: "hand-edit", want: blocks, adjust: func(in *Input) { in.HandEdits = []realm.Ref{clientA} }},
	{code: "hand-edit", want: absent},
	{code: "undoes-restriction", want: blocks, adjust: func(in *Input) { in.Restrictions = []diff.Change{{Ref: clientA, Path: []string{"enabled"}}} }},
	{code: "undoes-restriction", want: absent},

	{code: "redirect-any-host", want: excused, realm: anyHost, config: exceptionFor("redirect-any-host", "2027-03-31")},
	{code: "redirect-any-host", want: blocks, realm: anyHost, config: exceptionFor("redirect-any-host", "2027-03-30")},
	{code: "redirect-any-host", want: blocks, realm: anyHost, config: exceptionFor("redirect-any-host", "2027-03-31"), base: unchanged},
	{code: "redirect-any-host", want: blocks, realm: anyHost, config: exceptionFor("redirect-any-host", "2027-12-31"), base: exceptionFor("redirect-any-host", "2027-01-01")},
	{code: "redirect-any-host", want: excused, realm: anyHost, config: exceptionFor("redirect-any-host", "2027-12-31"), base: exceptionFor("redirect-any-host", "2027-06-01")},
	{code: "exception-expired", want: reported, realm: anyHost, config: exceptionFor("redirect-any-host", "2027-03-30")},
	{code: "exception-expired", want: absent, realm: anyHost, config: exceptionFor("redirect-any-host", "2027-03-31")},
	{code: "exception-unused", want: reported, config: exceptionFor("redirect-any-host", "2027-03-31")},
	{code: "exception-unused", want: absent, realm: anyHost, config: exceptionFor("redirect-any-host", "2027-03-31")},
	{code: "exception-unknown-rule", want: reported, config: exceptionFor("redirect-any-hots", "2027-03-31")},
	{code: "exception-unknown-rule", want: absent, config: exceptionFor("redirect-any-host", "2027-03-31")},

	{code: "no-data", want: absent, realm: holdsData, config: sales},
	{code: "no-data", want: blocks, realm: holdsData, config: sales, base: sales + noData},
	{code: "no-data", want: blocks, realm: holdsData, config: sales + noData, base: sales},
	{code: "no-data", want: blocks, realm: holdsData, config: "resources: {sales: {}}\n" + noData, base: sales + noData},
	{code: "no-data", want: blocks, realm: holdsData, config: "resources: {other: {}}\n" + noData, base: sales + noData},
	{code: "forbidden-scope", want: blocks, realm: holdsData, base: `policy: {forbidden_scopes: ["sales:read"]}`},
	{code: "policy-loosened", want: reported, realm: holdsData, config: sales, base: sales + noData},
	{code: "policy-loosened", want: reported, realm: holdsData, config: noData, base: sales + noData},
	{code: "policy-loosened", want: reported, base: "policy: {forbidden_scopes: [x]}"},
	{code: "policy-loosened", want: reported, config: exceptionFor("no-data", "2027-03-31"), base: unchanged},
	{code: "policy-loosened", want: reported, config: exceptionFor("no-data", "2027-04-01"), base: exceptionFor("no-data", "2027-03-31")},
	{code: "policy-loosened", want: reported, config: "ignore: [client/*]", base: unchanged},
	{code: "policy-loosened", want: reported, config: "vars: {X: x}", base: unchanged},
	{code: "policy-loosened", want: reported, config: "file: other.yaml", base: unchanged},
	{code: "policy-loosened", want: reported, config: "realm: other", base: "realm: demo"},
	{code: "policy-loosened", want: reported, base: "secrets: secret.yaml"},
	{code: "policy-loosened", want: absent, realm: holdsData, config: sales + noData, base: "ignore: [client/*]\n" + exceptionFor("no-data", "2027-03-31")},
}

func TestEstateCases(t *testing.T) {
	for _, c := range estateCases {
		t.Run(c.code, func(t *testing.T) {
			in := fileInput(t, "realm.yaml", realmCase{text: c.realm}.document("demo"), "")
			in.Estate = parseEstate(t, c.config)
			if c.base != "" {
				in.Base = parseEstate(t, c.base)
			}
			if c.adjust != nil {
				c.adjust(&in)
			}
			got := absent
			for _, f := range withCode(Run(in), c.code) {
				if got = reported; f.Blocking {
					got = blocks
				} else if f.Excuse != nil {
					got = excused
				}
			}
			if got != c.want {
				t.Errorf("%s, want %s\nrealm: %s\nconfig: %s\nbase: %s", got, c.want, c.realm, c.config, c.base)
			}
		})
	}
}

func TestAddingAConfigurationMakesNoPlaceholderNew(t *testing.T) {
	in := fileInput(t, "realm.json", `{"realm": "demo", "displayName": "${X}"}`, "")
	before := Run(in)
	in.Estate = parseEstate(t, "")
	if after := Run(in); Blocks(before) || !Blocks(after) || Blocks(Since(before, after)) {
		t.Errorf("before %#v\nafter %#v", before, after)
	}
}

// Flux passes a text on as meant if all that it does is fill X and unescape $${.
func TestFluxRulesAgreeWithFlux(t *testing.T) {
	pieces := []string{"", "a", "$", "$$", "{", "}", "${X}", "${X:d}", "${authBaseUrl}", "$${authBaseUrl}", "${role_a}", "${role_a-b}", "${vault.x}", "${", `\\`}
	for _, first := range pieces {
		for _, second := range pieces {
			text := first + " " + second
			got, err := envsubst.Eval(text, func(name string) (string, bool) { return map[string]string{"X": "x"}[name], true })
			want := strings.NewReplacer("$${", "${", "${X}", "x").Replace(text)
			fault := fluxFault(text, false)
			if rejects := fault.Message != "" && fault.Code == ""; rejects != (err != nil) || err == nil && (fault.Code != "") != (got != want) {
				t.Errorf("%q: Flux gives %q, %v; check says %q", text, got, err, fault.Message)
			}
		}
	}
}
