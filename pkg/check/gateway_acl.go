package check

import (
	"fmt"
	"maps"
	"slices"

	"realmsync/pkg/gateway"
)

func findUnobtainableScopes(g gatewayScan, proxy *gateway.Proxy) {
	if proxy.Subject() != gateway.EachScope {
		return
	}
	// Asking for a forbidden scope is the way to close a tool.
	isSettled := map[string]bool{"*": true}
	for _, name := range g.Estate.Config.Policy.ForbiddenScopes {
		isSettled[name] = true
	}
	for _, tool := range proxy.Tools {
		if tool.ACL == nil {
			continue
		}
		for _, entry := range tool.ACL.Allow {
			if !entry.Known() || isSettled[entry.Text] || g.facts().obtainable[entry.Text] {
				continue
			}
			isSettled[entry.Text] = true
			f := g.finding(entry.Position, entry.Text, fmt.Sprintf("the tool %s is for the scope %s, which no client's token can name", tool.Label(), entry.Text))
			if exists := g.facts().exists; exists[entry.Text] {
				f.Severity = Warning
			} else {
				f.Message = fmt.Sprintf("the tool %s is for the scope %s, which the realm does not have", tool.Label(), entry.Text)
				f.Fix = suggest(entry.Text, slices.Collect(maps.Keys(exists)))
			}
			g.report(f)
		}
	}
}

func findUnsplitScope(g gatewayScan, proxy *gateway.Proxy) {
	if proxy.Subject() == gateway.WholeScopeClaim {
		g.report(g.finding(proxy.ClaimFilter.Position, "", "the scope claim is one string with spaces, and Kong compares it whole with each ACL entry"))
	}
}

func findWildcards(g gatewayScan, proxy *gateway.Proxy) {
	find := func(where string, acl gateway.ACL) {
		for _, entry := range slices.Concat([]gateway.Setting{acl.Scope}, acl.Allow, acl.Deny) {
			if entry.Text == "*" {
				g.report(g.finding(entry.Position, where, fmt.Sprintf(`"*" in %s is no wildcard: it matches nothing`, where)))
			}
		}
	}
	for _, acl := range proxy.DefaultACL {
		find("default_acl", acl)
	}
	for _, tool := range proxy.Tools {
		if tool.ACL != nil {
			find("the ACL of "+tool.Label(), *tool.ACL)
		}
	}
}

func findLiveCatchAll(g gatewayScan, proxy *gateway.Proxy) {
	if proxy.Subject() != gateway.EachScope || !proxy.PassesUnlisted() {
		return
	}
	for _, entry := range proxy.Default().Allow {
		if g.facts().exists[entry.Text] {
			f := g.finding(entry.Position, entry.Text, fmt.Sprintf("the realm has the scope %s, and it opens every tool that Kong does not list", entry.Text))
			if slices.Contains(g.Scopes, entry.Text) {
				f.Severity, f.Fix = Warning, "List each tool, and make default_acl allow a scope that no token carries."
			}
			g.report(f)
		}
	}
}

func findOpenDefault(g gatewayScan, proxy *gateway.Proxy) {
	hasACL := func(tool gateway.Tool) bool { return tool.ACL != nil }
	if proxy.PassesUnlisted() && len(proxy.Default().Allow) == 0 && slices.ContainsFunc(proxy.Tools, hasACL) {
		g.report(g.finding(proxy.Position, "", "Kong passes any tool that it does not list"))
	}
}
