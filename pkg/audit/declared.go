package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

// declarations is what an estate asks for, by client id. It is nil where there are no declarations.
type declarations map[string]*declaredAgent

type declaredAgent struct {
	acts              access.For
	scopes, audiences map[string]bool
}

func declarationsOf(estate *declare.Estate) declarations {
	if estate == nil {
		return nil
	}
	all := make(declarations, len(estate.Agents))
	for _, agent := range estate.Agents {
		if !agent.Enabled {
			continue
		}
		d := &declaredAgent{
			acts:   access.For{User: agent.Exchanges() || agent.Has(declare.Frontend), Itself: agent.Has(declare.Autonomous)},
			scopes: map[string]bool{}, audiences: map[string]bool{},
		}
		for _, link := range agent.Links {
			d.scopes[link.Scope.Name], d.audiences[link.Scope.Audience] = true, true
		}
		all[agent.ClientID] = d
	}
	return all
}

func (d declarations) answer(declared bool) Declared {
	switch {
	case d == nil:
		return NoDeclarations
	case declared:
		return IsDeclared
	}
	return NotDeclared
}

func (d declarations) calls(caller, callee string) bool {
	return d[caller] != nil && d[caller].audiences[callee]
}

// grants reports whether the declarations ask for the way of acting, for each call, and for the right at its end.
func (d declarations) grants(g access.Grant) bool {
	if first := d[g.Client]; first == nil || g.User && !first.acts.User || g.Itself && !first.acts.Itself {
		return false
	}
	holder := g.Client
	for _, next := range g.Through {
		if !d.calls(holder, next) || d[next] == nil {
			return false
		}
		holder = next
	}
	if g.Scope != "" {
		return d[holder].scopes[g.Scope]
	}
	return d[holder].audiences[g.Audience]
}

// ResourcesOf returns the resource table: the estate's or, without one, what its generated scopes say in the realm.
func ResourcesOf(estate *declare.Estate, document realm.Object) []access.Resource {
	if estate != nil {
		return estate.Resources()
	}
	named := map[string]access.Resource{}
	for _, scope := range document.Objects("clientScopes") {
		audience := ""
		for _, mapper := range scope.Objects("protocolMappers") {
			config := mapper.Object("config")
			audience = cmp.Or(audience, config.Text("included.custom.audience"), config.Text("included.client.audience"))
		}
		for _, name := range attributeList(scope, access.ResourceAttribute) {
			resource := named[name]
			if resource.Name = name; audience != "" {
				resource.Audience = audience
			} else {
				resource.Scopes = append(resource.Scopes, scope.Text("name"))
			}
			named[name] = resource
		}
	}
	return slices.SortedFunc(maps.Values(named), func(a, b access.Resource) int { return cmp.Compare(a.Name, b.Name) })
}

func attributeList(object realm.Object, attribute string) []string {
	if text := object.Attribute(attribute); text != "" {
		return strings.Split(text, declare.AttributeSeparator)
	}
	return nil
}

func exceptions(in Input) []Exception {
	if in.Estate == nil {
		return nil
	}
	var rows []Exception
	for _, e := range in.Estate.Config.Policy.Exceptions {
		rows = append(rows, Exception{e.Rule, e.Object, e.Owner, e.Reason, e.Expires, !in.Manifest.Time.Before(e.Expires.AddDate(0, 0, 1))})
	}
	return rows
}
