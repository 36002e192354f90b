package keycloak

import (
	"strings"

	"realmsync/pkg/realm"
)

// The admin API does not say whose service account a user is, but for one GET that re-creates a deleted account.
// So accounts are matched with clients by name, and a renamed one by elimination.

const accountPrefix = "service-account-"

// linkAccounts matches by name, and looks for renamed accounts if a client is left without one.
func (r *reader) linkAccounts() {
	byName := map[string]*user{}
	for _, found := range r.people.byID {
		if !found.person {
			byName[found.object.Text("username")] = found
		}
	}
	var bereft []realm.Object
	for _, client := range r.clients {
		account := byName[strings.ToLower(accountPrefix+client.Text("clientId"))]
		if account != nil && !account.object.Has("serviceAccountClientId") {
			account.object["serviceAccountClientId"] = client["clientId"]
		} else if client.Bool("serviceAccountsEnabled") && !client.Bool("publicClient") && !client.Bool("bearerOnly") {
			bereft = append(bereft, client)
		}
	}
	if len(bereft) > 0 {
		r.linkRenamed(bereft)
	}
}

func (r *reader) linkRenamed(bereft []realm.Object) {
	p := &r.people
	// Any filter makes Keycloak list service accounts beside people, and this one matches everyone.
	others := map[string]bool{}
	r.listUsers("exact=false&"+inBrief, p.count+len(r.clients), func(object realm.Object) {
		if known := p.byID[object.Text("id")]; !object.Has("federationLink") && (known == nil || !known.person && !known.object.Has("serviceAccountClientId")) {
			others[object.Text("id")] = true
		}
	})
	if r.wait() != nil {
		return
	}
	// People are listed second, so that one who registers in between is not taken for an account.
	r.listUsers(inBrief, p.count, func(object realm.Object) { delete(others, object.Text("id")) })
	if r.wait() != nil {
		return
	}
	for id := range others {
		r.object(viewUsers, r.at("/users/%s", id), func(object realm.Object) {
			account := r.remember(object)
			if account.unlinked = len(others) > 1 || len(bereft) > 1; account.unlinked {
				r.unavailable(realm.KindUser, object.Text("username"), "a renamed service account: Keycloak does not show whose")
			} else {
				account.object["serviceAccountClientId"] = bereft[0]["clientId"]
			}
		})
	}
	if len(others) > 1 || len(others) == 1 && len(bereft) > 1 {
		for _, client := range bereft {
			r.unavailable(realm.KindClient, client.Text("clientId"), "several service accounts are renamed, and Keycloak does not show whose each is", realm.PartServiceAccount)
		}
	}
	_ = r.wait() // the error stays in the crawl
}
