// Package catalogue is a realm with every kind of object, and a list of single admin API edits to it, each with
// the change that it must be reported as. Any subset of the edits can be made to one realm, in the listed order.
package catalogue

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

//go:embed base.json
var base string

// Canary starts every secret in the base realm and in the edits.
const Canary = "canary-"

// Base returns the realm file that the edits apply to. Its only addresses that Keycloak would dial are on loopback.
func Base(name string) []byte {
	return []byte(strings.Replace(base, `"realm": "catalogue"`, `"realm": "`+name+`"`, 1))
}

// Edit is one write to the admin API.
type Edit struct {
	call
	Want []string // as Describe gives them
}

// Name identifies the edit by the first change that it makes.
func (e Edit) Name() string { return e.Want[0] }

// Edits returns the whole catalogue, for the realm of that name.
func Edits(name string) []Edit {
	return slices.Concat(realmEdits(), clientEdits(), authorizationEdits(), scopeEdits(), roleEdits("default-roles-"+name), groupEdits(),
		userEdits(), providerEdits(), flowEdits(), componentEdits(), policyEdits(), organizationEdits())
}

// Describe puts a change on one line: "+ client/x", "- client/x", or the object and the path, and then
// "added", "removed" or "= value". The realm and the user profile go without a name.
func Describe(change diff.Change) string {
	object := strings.TrimSuffix(change.Key().String(), "/")
	place := object + " " + strings.Join(change.Path, ".")
	_, isObject := change.After.(realm.Object)
	switch {
	case change.Action == diff.Create:
		return "+ " + object
	case change.Action == diff.Delete:
		return "- " + object
	case change.After == nil:
		return place + " removed"
	case change.Member || isObject:
		return place + " added"
	case realm.Text(change.After) != "":
		return place + " = " + realm.Text(change.After)
	}
	text, _ := json.Marshal(change.After)
	return place + " = " + string(text)
}

// PlantsCanary reports whether the edit sends a secret.
func (e Edit) PlantsCanary() bool { return strings.Contains(e.body, Canary) }
