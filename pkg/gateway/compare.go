package gateway

import (
	"cmp"
	"maps"
	"slices"

	"realmsync/pkg/access"
)

// Shift lists the tools of one resource that a client gains and loses, for at least some person.
type Shift struct {
	Client   string   `json:"client"`
	Resource string   `json:"resource"`
	Gained   []string `json:"gained,omitempty"`
	Lost     []string `json:"lost,omitempty"`
}

// Side is a realm with its gateways, before or after a change.
type Side struct {
	Gateways []Gateway
	Access   *access.Model
}

type holder struct{ client, resource string }

// Compare tells which tools are gained and lost, by a change to the realm or to a gateway's file.
func Compare(before, after Side) []Shift {
	then, now := before.usable(), after.usable()
	holders := maps.Clone(then)
	maps.Copy(holders, now)
	var shifts []Shift
	for h := range holders {
		shift := Shift{Client: h.client, Resource: h.resource, Gained: without(now[h], then[h]), Lost: without(then[h], now[h])}
		if len(shift.Gained)+len(shift.Lost) > 0 {
			shifts = append(shifts, shift)
		}
	}
	slices.SortFunc(shifts, func(a, b Shift) int {
		return cmp.Or(cmp.Compare(a.Client, b.Client), cmp.Compare(a.Resource, b.Resource))
	})
	return shifts
}

func without(tools, others map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(tools)), func(tool string) bool { return others[tool] })
}

// Holders returns, for each audience that opens data, the clients whose own tokens can carry it, in sorted order.
func Holders(model *access.Model) map[string][]string {
	holders := map[string][]string{}
	for _, client := range model.Clients() {
		for _, grant := range model.DirectGrantsOf(client.ID) {
			if grant.Audience != "" {
				holders[grant.Audience] = append(holders[grant.Audience], client.ID)
			}
		}
	}
	return holders
}

// usable returns the tools that Kong can offer to each holder of a resource's audience, and that mesh7 may let run.
func (s Side) usable() map[holder]map[string]bool {
	usable := map[holder]map[string]bool{}
	if len(s.Gateways) == 0 {
		return usable
	}
	holders := Holders(s.Access)
	for _, g := range s.Gateways {
		for _, client := range holders[g.Audience] {
			tools := map[string]bool{}
			carries := func(audience string) bool { _, found := slices.BinarySearch(holders[audience], client); return found }
			for _, endpoint := range g.Endpoints {
				for name, acl := range endpoint.acls() {
					verdict, _ := acl.judge(endpoint.Proxy.subjects(client, s.bestScopes(client, acl)))
					isDenied := name != Unlisted && slices.Equal(g.Mesh.actions(client, name), []string{meshDenies})
					if verdict == Offered && !isDenied && endpoint.admits(carries) {
						tools[name] = true
					}
				}
			}
			usable[holder{client, g.Resource}] = tools
		}
	}
	return usable
}

// bestScopes is the scope claim with which a client does best under an ACL: it asks for what is allowed,
// and of what is denied it has only what it cannot leave out.
func (s Side) bestScopes(client string, acl ACL) []string {
	scopes := []string{"openid"}
	for _, entry := range acl.Allow {
		if _, isLinked := s.Access.Linked(client, entry.Text); isLinked {
			scopes = append(scopes, entry.Text)
		}
	}
	for _, entry := range acl.Deny {
		if link, isLinked := s.Access.Linked(client, entry.Text); isLinked && link.Path[0] == "defaultClientScopes" {
			scopes = append(scopes, entry.Text)
		}
	}
	return scopes
}
