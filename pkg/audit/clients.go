package audit

import (
	"cmp"
	"slices"

	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

func clients(in Input, edges []Edge) []Client {
	talks := map[string]bool{}
	for _, e := range edges {
		talks[e.Caller], talks[e.Callee] = true, true
	}
	accounts := map[string]realm.Object{}
	for _, user := range in.Realm.Object.Objects("users") {
		accounts[user.Text("serviceAccountClientId")] = user
	}
	var rows []Client
	for _, object := range in.Realm.Object.Objects("clients") {
		id := object.Text("clientId")
		abilities, _ := in.Access.Client(id)
		c := Client{
			ID: id, Origin: HandWritten, Type: clientType(object), Flows: flows(object),
			Enabled: !object.Has("enabled") || object.Bool("enabled"), SignsIn: abilities.SignsIn,
			Owner: object.Attribute(declare.OwnerAttribute), Framework: object.Attribute(declare.FrameworkAttribute),
			Limits: object.Attribute(declare.LimitsAttribute), SharedWith: attributeList(object, declare.SecretSharedWithAttribute),
			Description: cmp.Or(object.Attribute(declare.DescriptionAttribute), object.Text("description")),
		}
		switch {
		case object.Attribute(realm.ManagedAttribute) != "":
			c.Origin = Managed
		case in.Realm.BuiltIn(realm.Ref{Kind: realm.KindClient, Name: id}):
			c.Origin = BuiltIn
		}
		c.Agent = talks[id] || abilities.Exchanges || c.Origin == Managed && len(c.Flows) > 0
		for _, assigned := range assignments(accounts[id]) {
			c.Roles = append(c.Roles, stepName(assigned))
		}
		rows = append(rows, c)
	}
	slices.SortFunc(rows, func(a, b Client) int { return cmp.Compare(a.ID, b.ID) })
	return rows
}

func clientType(client realm.Object) string {
	switch {
	case client.Text("protocol") == "saml":
		return "SAML"
	case client.Bool("bearerOnly"):
		return "bearer-only"
	case client.Bool("publicClient"):
		return "public"
	}
	return "confidential"
}

func flows(client realm.Object) []string {
	if client.Bool("bearerOnly") {
		return nil
	}
	attributes := client.Object("attributes")
	var names []string
	for _, flow := range []struct {
		on   bool
		name string
	}{
		{client.Bool("standardFlowEnabled"), "sign-in"},
		{client.Bool("implicitFlowEnabled"), "implicit sign-in"},
		{client.Bool("directAccessGrantsEnabled"), "a user's password"},
		{attributes.Bool("oauth2.device.authorization.grant.enabled"), "device sign-in"},
		{attributes.Bool("oidc.ciba.grant.enabled"), "backchannel sign-in"},
		{attributes.Bool("oauth2.jwt.authorization.grant.enabled"), "JWT grant"},
		{attributes.Bool("standard.token.exchange.enabled"), "token exchange"},
		{client.Bool("serviceAccountsEnabled"), "service account"},
	} {
		if flow.on {
			names = append(names, flow.name)
		}
	}
	return names
}
