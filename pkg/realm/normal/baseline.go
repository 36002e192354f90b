package normal

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"realmsync/pkg/realm"
)

// The files are written by `make baselines`.
//
//go:embed baselines/*.json
var baselineFiles embed.FS

// Baseline is what one version of Keycloak puts into a realm by itself. It is safe for concurrent use.
type Baseline struct {
	Version string // of the server that it was recorded from
	Note    string // to show, when that is not the version that was asked for

	rules            version      // the server whose rules of import apply
	empty            realm.Object // what importing a file with only a name gives
	client           realm.Object // the plain fields of a client that states only its id
	adminPermissions realm.Object // the client that switching on admin permissions makes
	eventTypes       []any        // the user events that are saved by default
	componentKeys    realm.Object // by provider id: the settings that the admin API shows
	scopeRule        scopeRule
}

// recording is an embedded baseline, which is decoded when it is first needed.
type recording struct {
	version version
	load    func() *Baseline
}

// recordings lists the embedded baselines, oldest first.
var recordings = sync.OnceValue(func() []recording {
	files, _ := baselineFiles.ReadDir("baselines") // the build has checked that it is there
	var all []recording
	for _, file := range files {
		v, _ := parseVersion(file.Name())
		all = append(all, recording{v, sync.OnceValue(func() *Baseline {
			text, _ := baselineFiles.ReadFile("baselines/" + file.Name())
			decoded, _ := realm.Decode(text) // a test decodes each
			recorded, _ := decoded.(realm.Object)
			return fromRecord(recorded)
		})})
	}
	slices.SortFunc(all, func(a, b recording) int { return slices.Compare(a.version[:], b.version[:]) })
	return all
})

// For returns the baseline for a version, such as 26.6 or 26.6.4. The empty version stands for the newest.
// A minor version that was not recorded gets the baseline before it, with a Note.
func For(text string) (*Baseline, error) { return choose(recordings(), text) }

func choose(recorded []recording, text string) (*Baseline, error) {
	if text == "" {
		return recorded[len(recorded)-1].load(), nil
	}
	wanted, numbers := parseVersion(strings.TrimPrefix(text, "v"))
	if numbers < 2 {
		return nil, fmt.Errorf("%q is not a Keycloak version: write it as 26.6 or 26.6.4", text)
	}
	for _, candidate := range slices.Backward(recorded) {
		minor := version{candidate.version[0], candidate.version[1]}
		if wanted.before(minor) {
			continue
		}
		b := *candidate.load()
		if wanted[0] != minor[0] || wanted[1] != minor[1] {
			b.Note = fmt.Sprintf("Keycloak %s has no recorded baseline, so that of %s stands in, and what changed since may show "+
				"as drift. To be exact, export an empty realm from that server and give its realm.json to --baseline.", text, b.Version)
		}
		if numbers == len(wanted) || b.Note != "" {
			b.rules = wanted
		}
		return &b, nil
	}
	oldest := recorded[0].version
	return nil, fmt.Errorf("realmsync supports Keycloak %d.%d and later, not %s", oldest[0], oldest[1], text)
}

// FromExport makes a baseline of the realm.json that export writes of an empty realm.
// What an empty realm cannot show comes from the recorded baseline that fits it best.
func FromExport(document realm.Object) (*Baseline, error) {
	return fromExport(recordings(), document)
}

func fromExport(recorded []recording, document realm.Object) (*Baseline, error) {
	if !document.Has(ExportKey) {
		return nil, errors.New("a baseline must be the realm.json that `realmsync export` writes of an empty realm")
	}
	nearest := bestFit(recorded, document)
	exported := nearest.readExport(document)
	for _, gap := range exported.Gaps {
		if gap.Reason == realm.Forbidden || gap.Reason == realm.Failed {
			return nil, fmt.Errorf("the export lacks part of its %ss (%s), so it cannot be a baseline: export again", gap.Kind, gap.Reason)
		}
	}
	b := *nearest
	b.empty, b.Version = withoutOwnObjects(exported.Object), "as in the given export"
	b.eventTypes = b.empty.List("enabledEventTypes")
	b.client = withSharedFields(nearest.client, b.empty.Objects("clients"))
	if nearest == recorded[len(recorded)-1].load() {
		b.rules = latest
	}
	return &b, nil
}

// withoutOwnObjects takes out of an empty realm what it takes to read it: the account, and the switch that let it in.
func withoutOwnObjects(exported realm.Object) realm.Object {
	empty := exported.Clone()
	empty["enabled"] = false
	delete(empty, "users")
	own := map[string]bool{}
	remove(empty, "clients", func(item any) bool {
		client, _ := item.(realm.Object)
		own[client.Text("clientId")] = !strings.HasPrefix(client.Text("name"), "${client_")
		return own[client.Text("clientId")]
	})
	for id, isOwn := range own {
		if isOwn {
			delete(empty.Object("roles").Object("client"), id)
		}
	}
	return empty
}

// withSharedFields adds to a client's defaults the new fields on which all stock clients agree.
func withSharedFields(known realm.Object, clients []realm.Object) realm.Object {
	template := known.Clone()
	for _, client := range clients[:min(1, len(clients))] {
		for key, value := range client {
			differs := func(other realm.Object) bool { return !realm.Equal(other[key], value) }
			if realm.Text(value) != "" && !template.Has(key) && len(clients) > 1 && !slices.ContainsFunc(clients, differs) {
				template[key] = value
			}
		}
	}
	return template
}

// BestFit returns the recorded baseline that is most like a live realm.
//
// It goes by the names of the realm's settings, which only the server's version decides. Stock objects could
// mislead: a realm keeps those of the version that made it.
func BestFit(live realm.Object) *Baseline { return bestFit(recordings(), live) }

func bestFit(recorded []recording, live realm.Object) *Baseline {
	var best *Baseline
	fewest := 0
	for _, candidate := range slices.Backward(recorded) {
		b := candidate.load()
		missing := 0
		for key := range realm.Entries(b.empty)[0].Object {
			if !live.Has(key) {
				missing++
			}
		}
		if best == nil || missing < fewest {
			best, fewest = b, missing
		}
	}
	return best
}

// StockScopes returns a copy of the built-in client scopes, as a file would state them.
func (b *Baseline) StockScopes() []realm.Object {
	return realm.Object{"": realm.CloneValue(b.empty["clientScopes"])}.Objects("")
}

// ImportsLike reports whether two recorded baselines make the same of any file.
func (b *Baseline) ImportsLike(other *Baseline) bool {
	return b.Version == other.Version && b.rules == other.rules && b.scopeRule == other.scopeRule
}

func (b *Baseline) since(release version) bool {
	return !b.rules.before(release)
}

// emptyRealm returns a copy of the empty realm under another name.
func (b *Baseline) emptyRealm(name string) *draft {
	document := renamed(b.empty, name)
	if name == masterRealm {
		becomeMaster(document)
	}
	return newDraft(b, document)
}
