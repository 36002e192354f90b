package render

import "realmsync/pkg/access"

func accessNotices(d access.Difference) Document {
	headings := map[access.Effect]Heading{
		access.SideEffect: "Side effects", access.Breaks: "Breaks callers", access.Irreversible: "A revert cannot restore",
	}
	var document Document
	for _, notices := range runs(d.Notices, func(a, b access.Notice) bool { return a.Effect == b.Effect }) {
		list := make(List, len(notices))
		for i, notice := range notices {
			list[i] = Item{Mark: Bang, Line: located(noticeLine(notice, d.Names), notice.Cause)}
		}
		document = append(document, headings[notices[0].Effect], shortened(list))
	}
	return document
}

func noticeLine(n access.Notice, names access.Names) Line {
	client, scope, items := Code(names.Of(n.Object.Name)), Code(n.Object.Name), codeList(n.Items, "and")
	switch n.Code {
	case access.ScopeOpened:
		return Say("%s loses its last role gate (%s), and so %s", scope, items, Strong("opens to everyone"))
	case access.ScopeGated:
		return Say("%s now needs the role %s, and drops out of everyone else's tokens without an error", scope, codeList(n.Items, "or"))
	case access.CalledByMany:
		return Say("%s is new, and callers of every agent (%s) can call it: %s", client, Code(`"*"`), clientsOf(n.Items, names))
	case access.ScopeRevoked:
		return Say("a request of %s that still names %s fails whole, with %s", client, codeList(n.Items, "or"), Code("invalid_scope"))
	case access.ScopeNowAsked:
		return Say("%s must now ask for %s, which it got by default", client, items)
	case access.ClientRenamed:
		return Say("the client id %s becomes %s: its %s, the %s of its tokens and the %s that it accepts change", scope, items, Code("client_id"), Code("azp"), Code("aud"))
	case access.ClientStopped:
		kinds := make([]Line, len(n.Items))
		for i, kind := range n.Items {
			kinds[i] = Say("%s", kind)
		}
		return Say("%s can no longer get tokens by %s", client, joined(kinds, 0, "or"))
	case access.ClaimsLost:
		return Say("the tokens of %s lose %s: %s", client, Count(len(n.Items), "claim"), items)
	case access.Downscoped:
		return Say("under the client policy %s, an exchange by %s can no longer add a scope", Code(n.Cause.Name), namedList(n.Items, names, "or"))
	case access.AccountRemoved:
		return Say("the service account of %s is removed: a new one has another %s", client, Code("sub"))
	}
	return Say("tokens cannot be predicted: %s", n.Items[0])
}

// AccessSteps lists what a change leaves to the clients' own code. The caller gives it a heading.
func AccessSteps(d access.Difference) List {
	var list List
	for _, steps := range runs(d.Steps, func(a, b access.Step) bool { return a.Client == b.Client }) {
		item := Item{Line: Line{Code(d.Names.Of(steps[0].Client))}}
		for _, step := range steps {
			line := Say("send %s", Code("scope="+step.Scope))
			if len(step.Callers) > 0 {
				line = Say("accept calls whose %s is %s", Code("azp"), codeList(step.Callers, "or"))
			} else if step.Target != "" {
				line = Say("for %s, %s", Code(d.Names.Of(step.Target)), line)
			}
			item.Below = append(item.Below, Item{Line: line})
		}
		list = append(list, item)
	}
	return shortened(list)
}
