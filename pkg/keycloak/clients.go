package keycloak

import (
	"math"

	"realmsync/pkg/realm"
)

// clientPage is small because a cold server takes more than linear time over a long list.
const clientPage = 100

func (r *reader) readClients() {
	r.pages(viewClients, r.at("/clients?viewableOnly=true"), clientPage, math.MaxInt, func(page []realm.Object) {
		for _, client := range page {
			delete(client, "access")
			r.clients = append(r.clients, client)
			r.reading.Realm.Append("clients", client)
			r.readRoles(client)
			r.probeScopeMappings(&scopeHolder{object: client, isClient: true})
			if client.Bool("authorizationServicesEnabled") {
				r.readAuthorization(client)
			}
		}
	})
}

func (r *reader) readClientScopes() {
	r.list(viewClients, r.at("/client-scopes"), func(scopes []realm.Object) {
		r.set("clientScopes", realm.ListOf(scopes))
		for _, scope := range scopes {
			r.probeScopeMappings(&scopeHolder{object: scope})
		}
	})
}
