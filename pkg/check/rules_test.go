package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"realmsync/internal/estates"
	"realmsync/internal/kctest"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

func TestRuleCases(t *testing.T) {
	for _, c := range readCases(t, "rules.txt") {
		t.Run(c.name, func(t *testing.T) {
			findings := Run(fileInput(t, "realm.yaml", c.document("demo"), ""))
			if found := withCode(findings, c.code); len(found) > 0 != c.raises {
				t.Errorf("%s\ngot %#v", c.text, found)
			}
			for _, f := range findings {
				if f.Message == "" || f.Fix == "" || f.Line == 0 || f.Object.Name == "" {
					t.Errorf("incomplete: %#v", f)
				}
			}
		})
	}
}

// casesElsewhere need more than a realm's text, and have tests of their own.
var casesElsewhere = []string{"file-name", "secret-guessable"}

func TestEachRuleHasAFailingAndAPassingCase(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range slices.Concat(readCases(t, "imports.txt"), readCases(t, "rules.txt")) {
		covered[fmt.Sprint(c.code, c.raises)] = true
	}
	for _, c := range estateCases {
		covered[fmt.Sprint(c.code, c.want != absent)] = true
	}
	seen := map[string]bool{}
	for _, group := range Groups() {
		for _, rule := range group.Rules {
			if seen[rule.Code] {
				t.Errorf("two rules have the code %s", rule.Code)
			}
			seen[rule.Code] = true
			elsewhere := group.Title == "Agents" || group.Title == "Gateways" || slices.Contains(casesElsewhere, rule.Code)
			if !elsewhere && (!covered[rule.Code+"true"] || !covered[rule.Code+"false"]) {
				t.Errorf("%s lacks a case", rule.Code)
			}
		}
	}
}

func TestFileName(t *testing.T) {
	for name, want := range map[string]int{"deploy/other-realm.json": 1, "deploy/demo-realm.json": 0, "other.json": 0} {
		if got := withCode(Run(fileInput(t, name, `{"realm": "demo"}`, "")), "file-name"); len(got) != want {
			t.Errorf("%s: got %#v", name, got)
		}
	}
	configMap := "apiVersion: v1\nkind: ConfigMap\ndata:\n  other-realm.json: |\n    {\"realm\": \"demo\"}\n"
	if got := withCode(Run(fileInput(t, "cm.yaml", configMap, "")), "file-name"); len(got) != 1 || got[0].Line != 5 {
		t.Errorf("data key: got %#v", got)
	}
}

func TestLiveSecretThatIsItsPlaceholder(t *testing.T) {
	baseline, _ := normal.For("")
	reading := realm.Object{"realm": "demo", "clients": []any{
		realm.Object{"clientId": "unset", "secret": "${UNSET_SECRET}"}, realm.Object{"clientId": "set", "secret": realm.NewSecret("s3cret")},
	}}
	got := withCode(Run(Input{Realm: baseline.Live(reading, nil), Baseline: baseline}), "secret-guessable")
	if len(got) != 1 || got[0].Object.Name != "unset" {
		t.Errorf("got %#v", got)
	}
}

func TestANewRealmRaisesNothing(t *testing.T) {
	for _, version := range kctest.Versions {
		in := fileInput(t, "realm.json", `{"realm": "demo", "enabled": true}`, version)
		if len(loadSchema(version).Classes) == 0 {
			t.Errorf("%s: no schema", version)
		}
		for _, f := range Run(in) {
			t.Errorf("%s: %#v", version, f)
		}
	}
}

func TestANewerServerMayKnowMoreFields(t *testing.T) {
	in := fileInput(t, "realm.json", `{"realm": "demo", "scimApiEnabled": true, "yetToCome": 1}`, "26.4")
	if got := refusals(Run(in)); len(got) != 2 {
		t.Errorf("26.4: got %#v", got)
	}
	newer := *in.Baseline
	newer.Version, in.Baseline = "27.0.1", &newer
	if got := Run(in); len(got) != 1 || got[0].Blocking {
		t.Errorf("27.0: got %#v", got)
	}
}

func TestFindingsQuoteNoSecret(t *testing.T) {
	const text = `{"realm": "demo", "passwordPolicy": "length(99)",
		"smtpServer": {"password": "canary${canary", "password": "canary$$canary"},
		"clients": [
			{"clientId": "a", "secret": "canary${canary}"}, {"clientId": "b", "secret": "${B:canary${canary}}", "secrett": "canary"},
			{"clientId": "c", "secret": ["canary"], "redirectUris": ["http://u:canary@a.example.test/*", "http://a.example.test/?key=canary"]},
			{"clientId": "d", "secret": "${canary,canary}"}],
		"users": [{"username": "u", "credentials": [{"value": "canary"}, "canary"]}]}`
	in := fileInput(t, "realm.json", text, "")
	in.Estate = parseEstate(t, "placeholders: flux")
	findings := Run(in)
	if out, _ := json.Marshal(findings); strings.Contains(string(out), "canary") || len(findings) < 10 {
		t.Errorf("%d findings: %s", len(findings), out)
	}
}

func TestSinceBlocksOnlyWhatIsNewOrWorse(t *testing.T) {
	const old = `{clientId: old, redirectUris: ["*"], attributes: {access.token.lifespan: "900"}}`
	before := Run(fileInput(t, "realm.yaml", "realm: demo\nclients:\n- "+old, ""))
	for clients, want := range map[string]string{
		"\n- {clientId: new, standardFlowEnabled: false}\n\n- " + old:         "",
		"\n- " + strings.Replace(old, "900", "700", 1):                        "",
		"\n- " + strings.Replace(old, "900", "901", 1):                        "token-lifespan",
		"\n- " + strings.Replace(old, `"*"`, `"https://*", "*"`, 1):           "redirect-any-host!",
		"\n- " + strings.Replace(old, "attributes", "nmae: a, attributes", 1): "unknown-field!",
		"\n- " + old + "\n- {clientId: b, redirectUris: [\"*\"]}":             "redirect-any-host!",
	} {
		var got []string
		for _, f := range Since(before, Run(fileInput(t, "realm.yaml", "realm: demo\nclients:"+clients, ""))) {
			if f.Blocking {
				got = append(got, f.Code+"!")
			} else if !f.Existing && f.Code == "token-lifespan" {
				got = append(got, f.Code)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\ngot %v, want %q", clients, got, want)
		}
	}
}

func TestLinesAreThoseOfTheFileOnDisk(t *testing.T) {
	const faulty = "- clientId: z\n  implicitFlowEnabled: true\n  nmae: z\n"
	in := fileInput(t, "realm.yaml", "realm: demo\nclients:\n- clientId: added\n"+faulty, "")
	in.OnDisk = fileInput(t, "realm.yaml", "realm: demo\nclients:\n"+faulty, "").File
	for code, line := range map[string]int{"implicit-flow": 4, "unknown-field": 5} {
		if got := withCode(Run(in), code); len(got) != 1 || got[0].Line != line || got[0].Object.String() != "client/z" {
			t.Errorf("%s: got %#v", code, got)
		}
	}
}

func folderInput(t testing.TB, folder *estates.Folder, version string) Input {
	t.Helper()
	merged, err := folder.File.Rewrite(folder.Merged.Realm)
	if err != nil {
		t.Fatal(err)
	}
	baseline, _ := normal.For(version)
	return Input{
		File: merged, OnDisk: folder.File, Estate: folder.Estate, Baseline: baseline,
		Realm: baseline.File(merged.Realm, folder.Estate.Config.Vars),
	}
}

func TestExampleEstatesDoNotBlock(t *testing.T) {
	for _, name := range estates.Examples {
		for _, version := range kctest.Versions {
			for _, f := range Run(folderInput(t, estates.Example(t, name, version), version)) {
				if f.Blocking {
					t.Errorf("%s on %s: %#v", name, version, f)
				}
			}
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for _, agents := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(agents), func(b *testing.B) {
			folder, err := estates.Write(b.TempDir(), estates.Options{Agents: agents})
			if err != nil {
				b.Fatal(err)
			}
			in := folderInput(b, folder, "")
			for b.Loop() {
				Run(in)
			}
		})
	}
}
