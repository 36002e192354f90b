package realmfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const crowded = `# Our realm, and what it needs.
apiVersion: v1
kind: ConfigMap
metadata:
  name: realm
data:
  db: CANARY # was CANARY1
  a.json: '{"realm": "a", "smtpServer": {"password": "it''s CANARY", "password": 4242}}'
  r.yaml: | # the password is CANARY
    shared: &s CANARY
    ---
    realm: r
    # secret: CANARY
    old: &old {secret: CANARY, name: "a # b"}
    clients:
      - <<: *old
        secret: ${S:CANARY}
      - secret: ${T}
        name: &n CANARY
        attributes:
          client.secret.rotated: *n
          saml.signing.private.key: |
            CANARY
            CANARY
---
kind: Deployment
env:
  - {name: PIN, value: 4242}
`

func TestDiffHidesEverySecretInTheFile(t *testing.T) {
	file, err := Parse("k8s/f.yaml", []byte(crowded), "r")
	if err != nil {
		t.Fatal(err)
	}
	want := "--- /dev/null\n+++ b/k8s/f.yaml\n@@ -0,0 +1,28 @@\n" + indented(`# Our realm, and what it needs.
apiVersion: v1
kind: ConfigMap
metadata:
  name: realm
data:
  db: ********** # **********
  a.json: '{"realm": "a", "smtpServer": {"password": "**********", "password": **********}}'
  r.yaml: | # **********
    shared: &s **********
    ---
    realm: r
    # **********
    old: &old {secret: **********, name: "a # b"}
    clients:
      - <<: *old
        secret: **********
      - secret: ${T}
        name: &n **********
        attributes:
          client.secret.rotated: *n
          saml.signing.private.key: |
            **********
            **********
---
kind: Deployment
env:
  - {name: **********, value: **********}
`, "+")
	if diff := cmp.Diff(want, Diff(nil, file)); diff != "" {
		t.Error(diff)
	}
}

func TestDiffShowsThatASecretChanged(t *testing.T) {
	got := Diff(parse(t, "f", realmYAML), parse(t, "f", strings.Replace(realmYAML, "CANARY", "other", 1)))
	want := "--- a/f\n+++ b/f\n@@ -1,5 +1,5 @@\n realm: r\n enabled: yes\n clients:\n-  - secret: **********\n+  - secret: **********\n     clientId: é\n"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDiffHidesWhatIsASecretOnOneSideOnly(t *testing.T) {
	secret, plain := parse(t, "f", "realm: r\npassword:\n  CANARY\n"), parse(t, "f", "realm: r\nname:\n  CANARY\n")
	if both := Diff(secret, plain) + Diff(plain, secret); strings.Contains(both, "CANARY") {
		t.Error(both)
	}
}
