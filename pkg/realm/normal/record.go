package normal

import (
	"maps"
	"slices"

	"realmsync/pkg/realm"
)

// ProbeClient is the id of the client in Samples.Probe that states nothing else.
const ProbeClient = "probe"

// Samples is what one server gave for realms that state next to nothing.
type Samples struct {
	Version string
	// Empty is the reading of a realm that was imported with only a name.
	Empty realm.Object
	// Probe is the reading of one with admin permissions and ProbeClient.
	Probe realm.Object
	// ComponentKeys lists, by provider id, the settings that the admin API shows of a component.
	ComponentKeys realm.Object
	// EventTypes are the user events that are saved where a realm lists none.
	EventTypes []string
}

// Record returns the content of a baseline file. It has no ids, secrets or times, so a server always gives the same.
func Record(samples Samples) realm.Object {
	bare := &Baseline{client: realm.Object{"authorizationServicesEnabled": false}}
	probe := newDraft(bare, bare.Live(samples.Probe, nil).Object)
	client := probe.clients.get(ProbeClient)
	maps.DeleteFunc(client, func(key string, value any) bool { return key == "clientId" || realm.Text(value) == "" })
	adminPermissions := probe.clients.get(probe.document.Object("adminPermissionsClient").Text("clientId"))
	return realm.Object{
		"version":          samples.Version,
		"empty":            renamed(bare.Live(samples.Empty, nil).Object, "baseline"),
		"client":           client,
		"adminPermissions": adminPermissions,
		"eventTypes":       realm.ListOf(slices.Sorted(slices.Values(samples.EventTypes))),
		"componentKeys":    samples.ComponentKeys,
	}
}

func fromRecord(recorded realm.Object) *Baseline {
	rules, _ := parseVersion(recorded.Text("version"))
	return &Baseline{
		Version:          recorded.Text("version"),
		rules:            rules,
		empty:            recorded.Object("empty"),
		client:           recorded.Object("client"),
		adminPermissions: recorded.Object("adminPermissions"),
		eventTypes:       recorded.List("eventTypes"),
		componentKeys:    recorded.Object("componentKeys"),
	}
}
