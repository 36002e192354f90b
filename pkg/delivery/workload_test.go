package delivery

import (
	"regexp"
	"strings"
	"testing"
)

const database = `kind: StatefulSet
metadata: {name: postgres}
spec:
  template:
    spec:
      containers: [{name: db, image: "registry.example.test/keycloak/postgres:17"}]
---
`

const deployment = `# The server.
kind: Deployment
metadata:
    name: keycloak   # not renamed
spec:
    template:
        metadata:
            labels: {app: keycloak}
        spec:
            containers:
            - image: quay.io/keycloak/keycloak:26.7.3
`

func open(t *testing.T, text, mode string) *Workload {
	t.Helper()
	workload, err := Open("workload.yaml", []byte(text), mode, "shop")
	if err != nil {
		t.Fatal(err)
	}
	return workload
}

func stamp(t *testing.T, text, mode, realmFile string) string {
	t.Helper()
	stamped, err := open(t, text, mode).Stamp([]byte(realmFile))
	if err != nil {
		t.Fatal(err)
	}
	return string(stamped)
}

var sums = regexp.MustCompile(`sha256-[0-9a-f]{32}`)

func TestStampOnlyInsertsTheChecksum(t *testing.T) {
	labels := "            labels: {app: keycloak}\n"
	want := database + strings.Replace(deployment, labels, "            annotations:\n                checksum/realm-shop: SUM\n"+labels, 1)
	for name, saved := range map[string]func(string) string{
		"clean":           func(text string) string { return text },
		"CRLF and a BOM":  func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"no last newline": strings.TrimSpace,
	} {
		if got := sums.ReplaceAllString(stamp(t, saved(database+deployment), Restart, "a"), "SUM"); got != saved(want) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestTheChecksumFollowsTheFile(t *testing.T) {
	first := stamp(t, deployment, Restart, "a\n")
	if again := stamp(t, first, Restart, "a\r\n"); again != first {
		t.Errorf("the same file, checked out with CRLF, gave\n%s", again)
	}
	if next := stamp(t, first, Restart, "b\n"); next == first || sums.ReplaceAllString(next, "") != sums.ReplaceAllString(first, "") {
		t.Errorf("another file gave\n%s", next)
	}
}

func TestFluxIsToldToReplaceAJob(t *testing.T) {
	got := stamp(t, "kind: Job\nmetadata:\n  name: import\n", ConfigCLI, "a")
	if !strings.Contains(got, "  name: import\n  annotations:\n    "+fluxForce+": enabled\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestAnUnclearWorkloadIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"kind: Job\n":                     "needs a Deployment or StatefulSet",
		"":                                "needs a Deployment or StatefulSet",
		deployment + "---\n" + deployment: "checksum/realm-shop",
	} {
		if _, err := Open("workload.yaml", []byte(text), Restart, "shop"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	marked := strings.Replace(deployment, "labels: {app: keycloak}", `annotations: {checksum/realm-shop: ""}`, 1)
	if open(t, deployment+"---\n"+marked, Restart).document != 1 {
		t.Error("the annotation did not settle it")
	}
}

func TestALastingDatabaseSkipsTheImport(t *testing.T) {
	const claim = "}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], x: [{"
	for container, want := range map[string]bool{
		`args: [start-dev, --import-realm]`:                                       false,
		`args: [start, --db=dev-mem]`:                                             false,
		`args: [start, --db, postgres, --import-realm]`:                           true,
		`env: [{name: KC_DB, value: postgres}]`:                                   true,
		`env: [{name: KC_DB_URL, valueFrom: {}}]`:                                 true,
		`env: [{name: KC_DB, value: postgres}], args: [import, --dir, /r]`:        false,
		`args: [import, --db=mysql, --override=false]`:                            true,
		`volumeMounts: [{name: data, mountPath: /opt/keycloak/data/}]` + claim:    true,
		`volumeMounts: [{name: data, mountPath: /opt/keycloak/themes}]` + claim:   false,
		`volumeMounts: [{name: scratch, mountPath: /opt/keycloak/data/}]` + claim: false,
	} {
		if got := open(t, "{kind: Deployment, spec: {template: {spec: {containers: [{"+container+"}]}}}}", Restart).skipsImport(); got != want {
			t.Errorf("%s: got %v", container, got)
		}
	}
}

func TestSlugsAreValidAndDistinct(t *testing.T) {
	valid, seen := regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,42}[a-z0-9])?$`), map[string]bool{}
	for _, name := range []string{"my-shop", "My Shop", "my_shop", "", "é", "--", strings.Repeat("ab-", 40), strings.Repeat("ab-", 41)} {
		if slug := Slug(name); !valid.MatchString(slug) || seen[slug] {
			t.Errorf("%q gave %q", name, slug)
		}
		seen[Slug(name)] = true
	}
}
