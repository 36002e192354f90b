// Package delivery knows how a merged commit reaches Keycloak. It stamps the workload that carries the realm
// file, writes the keycloak-config-cli Job, and forecasts what a run of either does. It does no I/O.
package delivery

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
)

// The modes of delivery.
const (
	Restart   = "restart"    // Keycloak's pods are replaced, and import the file as they start
	ConfigCLI = "config-cli" // a Job runs keycloak-config-cli
)

// Workload is the Deployment, StatefulSet or Job that delivers one realm, within its manifest file.
type Workload struct {
	Mode string

	file, realm string
	source      *splice.Source
	document    int
	object      realm.Object
}

// Open finds the workload in a manifest, which may hold other documents too.
func Open(file string, text []byte, mode, realmName string) (*Workload, error) {
	source, err := splice.ParseYAML(file, string(text))
	if err != nil {
		return nil, err
	}
	kinds := []string{"Deployment", "StatefulSet"}
	if mode == ConfigCLI {
		kinds = []string{"Job"}
	}
	var found []*Workload
	for i := range source.Documents {
		if document := &source.Documents[i]; slices.Contains(kinds, document.Get("kind").Scalar()) {
			object, _ := document.Value().(realm.Object)
			found = append(found, &Workload{mode, file, realmName, source, i, object})
		}
	}
	at, wanted := problem.Position{File: file}, strings.Join(kinds, " or ")
	if len(found) == 0 {
		return nil, problem.At(at, fmt.Sprintf("delivery by %s needs a %s, and this file has none", mode, wanted),
			"point delivery.workload at the plain manifest, or at a kustomize patch of it")
	}
	// Of several, never guess: the other one may be the database.
	for _, fits := range []func(*Workload) bool{func(*Workload) bool { return true }, (*Workload).IsStamped, (*Workload).runsKeycloak} {
		if fitting := slices.DeleteFunc(slices.Clone(found), func(w *Workload) bool { return !fits(w) }); len(fitting) == 1 {
			return fitting[0], nil
		}
	}
	return nil, problem.At(at, fmt.Sprintf("it is not clear which %s delivers the realm", wanted),
		fmt.Sprintf(`give the pod template of that one, and of no other, the annotation %s: ""`, checksumKey(realmName)))
}

// Name gives the workload as kubectl would: Job/keycloak-config. It is "" for a Workload that has only a Mode.
func (w *Workload) Name() string {
	if w.object == nil {
		return ""
	}
	return w.object.Text("kind") + "/" + w.object.Object("metadata").Text("name")
}

func (w *Workload) template() realm.Object { return w.object.Object("spec").Object("template") }

func (w *Workload) containers() []realm.Object {
	pod := w.template().Object("spec")
	return slices.Concat(pod.Objects("containers"), pod.Objects("initContainers"))
}

func (w *Workload) runsKeycloak() bool {
	return slices.ContainsFunc(w.containers(), func(c realm.Object) bool { return strings.Contains(path.Base(c.Text("image")), "keycloak") })
}

// variable returns what the manifest itself says of an environment variable. It cannot see into envFrom.
func (w *Workload) variable(name string) (value string, isSet bool) {
	for _, container := range w.containers() {
		for _, variable := range container.Objects("env") {
			if variable.Text("name") == name {
				value, isSet = variable.Text("value"), true
			}
		}
	}
	return value, isSet
}

// deletes reports whether keycloak-config-cli, as this Job sets it up, deletes what the file lacks.
func (w *Workload) deletes(setting string) bool {
	if value, _ := w.variable("IMPORT_MANAGED_" + setting); value != "" {
		return strings.EqualFold(value, "full")
	}
	return setting != "CLIENTSCOPE" && setting != "SCOPEMAPPING"
}

// skipsImport reports whether a restarted Keycloak still has the realm, and so does not import the file.
func (w *Workload) skipsImport() bool {
	var words []string
	for _, container := range w.containers() {
		words = append(words, strings.Fields(strings.Join(slices.Concat(container.Texts("command"), container.Texts("args")), " "))...)
	}
	// Unlike --import-realm, the import command replaces a realm that exists.
	line := strings.ReplaceAll(strings.Join(words, " "), "=", " ")
	if slices.Contains(words, "import") && !strings.Contains(line, "--override false") {
		return false
	}
	vendor, isSet := w.variable("KC_DB")
	if _, after, ok := strings.Cut(line, "--db "); ok {
		vendor, isSet = after, true
	}
	if isSet && !strings.HasPrefix(vendor, "dev-file") {
		return !strings.HasPrefix(vendor, "dev-mem")
	}
	_, hasURL := w.variable("KC_DB_URL")
	_, hasHost := w.variable("KC_DB_URL_HOST")
	return hasURL || hasHost || w.keepsDataFolder()
}

// keepsDataFolder reports whether the folder of Keycloak's built-in database outlives a pod.
func (w *Workload) keepsDataFolder() bool {
	database, lasting := "/opt/keycloak/data/h2/", map[string]bool{}
	for _, volume := range w.template().Object("spec").Objects("volumes") {
		lasting[volume.Text("name")] = volume.Has("persistentVolumeClaim") || volume.Has("hostPath")
	}
	for _, claim := range w.object.Object("spec").Objects("volumeClaimTemplates") {
		lasting[claim.Object("metadata").Text("name")] = true
	}
	for _, container := range w.containers() {
		for _, mount := range container.Objects("volumeMounts") {
			if lasting[mount.Text("name")] && strings.HasPrefix(database, path.Clean(mount.Text("mountPath"))+"/") {
				return true
			}
		}
	}
	return false
}
