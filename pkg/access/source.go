package access

import (
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// Cause is the place in a normalised realm that gives or takes something. In a list, Path names the item by its key.
type Cause struct {
	realm.Ref
	Path             []string `json:"path,omitempty"`
	problem.Position          // left for the caller, who knows the files
}

// source is one way in which a client's token comes to carry a scope or an audience.
type source struct {
	scope    *scope    // that gives it, or that lets the role in
	resolved bool      // an audience-resolve mapper adds it
	roles    []*holder // resolved: of which the subject needs one
}

// sourceOf finds the least restricted way in which a client gets a right, for a subject that it gets it for.
func (m *Model) sourceOf(c *client, s *subject, right Right) source {
	if right.Scope != "" {
		return source{scope: m.scopeNamed[right.Scope]}
	}
	var best *scope
	for _, sc := range append([]*scope{c.own}, m.givers(right.Audience)...) {
		usable := (sc == c.own || c.links(sc) && s.passes(sc)) && sc.gives(c, right.Audience)
		if usable && (best == nil || best.gated() && !sc.gated() || best.gated() == sc.gated() && c.always(sc) && !c.always(best)) {
			best = sc
		}
	}
	if best != nil {
		return source{scope: best}
	}
	found, unconditional := source{resolved: true}, false
	m.resolve(c, s, func(audience string, role *holder, by *scope) {
		switch {
		case audience != right.Audience || unconditional:
		case role == nil:
			found.scope, found.roles, unconditional = by, nil, true
		case found.scope == nil:
			found.scope, found.roles = by, []*holder{role}
		default:
			found.roles = append(found.roles, role)
		}
	})
	return found
}

// givers returns the client scopes whose mappers name an audience.
func (m *Model) givers(audience string) []*scope {
	if m.audienceGivers == nil {
		m.audienceGivers = map[string][]*scope{}
		for _, s := range m.scopes {
			for _, name := range s.audiences {
				m.audienceGivers[name] = append(m.audienceGivers[name], s)
			}
		}
	}
	return m.audienceGivers[audience]
}

func (src source) gate() []string {
	if len(src.roles) > 0 {
		return roleNames(src.roles)
	}
	return src.scope.gate()
}

// cause points at the link, mapper or setting behind a source.
func (src source) cause(c *client, right Right) Cause {
	switch {
	case src.scope != c.own:
		return c.link(src.scope)
	case len(src.roles) > 0 && c.fullScope:
		return c.setting("fullScopeAllowed")
	}
	return src.scope.mapperFor(right.Audience)
}

func (c *client) setting(path ...string) Cause { return Cause{Ref: c.own.ref, Path: path} }

func (c *client) link(s *scope) Cause {
	if c.always(s) {
		return c.setting("defaultClientScopes", s.name)
	}
	return c.setting("optionalClientScopes", s.name)
}

// mapperFor points at the mapper that gives an audience, or else at the scope.
func (s *scope) mapperFor(audience string) Cause {
	if named := s.naming[audience]; len(named) > 0 {
		return named[0].cause()
	}
	return Cause{Ref: s.ref}
}
