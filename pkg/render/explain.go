package render

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"realmsync/pkg/access"
)

// Chain shows each request of a chain with the token that it gets, and closes with the verdict.
func Chain(chain access.Chain, realmName string, names access.Names) Document {
	var document Document
	for i, hop := range chain.Hops {
		document = append(document, Heading(hopTitle(i, hop.Request, names)), Listing{Language: "http", Text: requestText(i, hop.Request, realmName)})
		if hop.Token.Outcome == access.Granted {
			document = append(document, tokenList(hop.Token, i == len(chain.Hops)-1))
		}
	}
	return append(document, verdict(chain)...)
}

func hopTitle(i int, request access.Request, names access.Names) string {
	client := names.Of(request.Client)
	switch request.Grant {
	case access.Login:
		return fmt.Sprintf("T%d: a person signs in to %s", i, client)
	case access.ClientCredentials:
		return fmt.Sprintf("T%d: %s asks for a token of its own", i, client)
	}
	return fmt.Sprintf("T%d: %s exchanges T%d", i, client, i-1)
}

// requestText lists a request's parameters, not yet URL-encoded. What the caller must fill in is in angle brackets.
func requestText(i int, request access.Request, realmName string) string {
	endpoint := "/realms/" + url.PathEscape(realmName) + "/protocol/openid-connect/"
	lines := []string{"POST " + endpoint + "token", "grant_type=" + string(request.Grant), "client_id=" + request.Client, "client_secret=<its secret>"}
	switch request.Grant {
	case access.Login:
		lines = []string{
			"GET " + endpoint + "auth", "response_type=code", "client_id=" + request.Client, "redirect_uri=<its redirect URI>",
			"code_challenge=<PKCE challenge>", "code_challenge_method=S256",
		}
	case access.Exchange:
		lines = append(lines, fmt.Sprintf("subject_token=<T%d>", i-1), "subject_token_type=urn:ietf:params:oauth:token-type:access_token")
	}
	if len(request.Scope) > 0 {
		lines = append(lines, "scope="+strings.Join(request.Scope, " "))
	}
	for _, audience := range request.Audience {
		lines = append(lines, "audience="+audience)
	}
	for n, line := range lines {
		lines[n] = Visible(line)
	}
	return strings.Join(lines, "\n  ") + "\n"
}

// tokenList shows a token's azp, aud and scope. In detail it adds the rest, and the reasons.
func tokenList(token access.Token, inDetail bool) List {
	field := func(name string, value Line) Item {
		if len(value) == 0 {
			value = Line{{"none", Faint}}
		}
		return Item{Line: Say("%s %s", Span{fmt.Sprintf("%-9s", name+":"), Faint}, value)}
	}
	audience, scope := field("aud", Codes(token.Audience)), field("scope", Codes(token.Scope))
	list := List{field("azp", Line{Code(token.Azp)})}
	if token.User != "" {
		list = append(list, field("user", Line{Code(token.User)}))
	}
	if !inDetail {
		return append(list, audience, scope)
	}
	audience.Below, scope.Below = reasonList(token.Reasons, "audience"), reasonList(token.Reasons, "scope")
	list = append(list, audience, scope, field("roles", Codes(token.Roles)), field("claims", Codes(token.Claims)))
	if len(token.ClaimsIfSet) > 0 {
		list = append(list, field("if set", Codes(token.ClaimsIfSet)))
	}
	if token.Lifespan > 0 {
		list = append(list, field("lifespan", Say("%s s", token.Lifespan)))
	}
	return list
}

func reasonList(reasons []access.Reason, kind string) List {
	var present, withheld List
	for _, reason := range reasons {
		switch line := Say("%s: %s", Code(reason.Name), reason.Why); {
		case reason.Kind != kind:
		case reason.Present:
			present = append(present, Item{Mark: Plus, Line: line})
		default:
			withheld = append(withheld, Item{Mark: Minus, Line: line})
		}
	}
	return slices.Concat(shortened(present), shortened(withheld))
}

func verdict(chain access.Chain) Document {
	last := len(chain.Hops) - 1
	token := chain.Hops[last].Token
	var line Line
	switch {
	case chain.Outcome == access.Granted:
		return Document{Line{{"Granted.", Added}}}
	case chain.Outcome == access.Unknown:
		line = Say("%s at T%s: %s.", Span{"Unknown", Caution}, last, chain.Why)
	case token.Status != 0:
		line = Say("%s at T%s with %s %s: %s.", Span{"Refused", Removed}, last, token.Status, Code(string(token.Error)), chain.Why)
	case token.Error != "" && token.Error != access.ErrorPage:
		line = Say("%s at T%s with %s: %s.", Span{"Refused", Removed}, last, Code(string(token.Error)), chain.Why)
	default:
		line = Say("%s at T%s: %s.", Span{"Refused", Removed}, last, chain.Why)
	}
	if chain.Fix == "" {
		return Document{line}
	}
	return Document{line, List{{Line: Say("%s %s", Span{"fix:", Faint}, chain.Fix)}}}
}

// WhoCan lists, for each right, the clients and the people that reach it.
func WhoCan(answers []access.Reachers, names access.Names) Document {
	var document Document
	for _, answer := range answers {
		document = append(document, Heading("Who can get "+rightOf(answer.Right).String()))
		if len(answer.Clients) == 0 {
			document = append(document, Say("No client can."))
			continue
		}
		var direct, indirect List
		for _, grant := range answer.Clients {
			line := Say("%s, %s", Code(names.Of(grant.Client)), forWhom(grant.For))
			if grant.Direct() {
				direct = append(direct, Item{Line: located(line, grant.Cause)})
			} else {
				indirect = append(indirect, Item{Line: Say("%s, through %s", line, chainOf(grant.Through, names))})
			}
		}
		list := List{{Line: Say("Clients, directly"), Below: shortened(direct)}}
		if len(indirect) > 0 {
			list = append(list, Item{Line: Say("Clients, through others"), Below: shortened(indirect)})
		}
		document = append(document, append(list, peopleItem(answer)))
	}
	return document
}

func peopleItem(answer access.Reachers) Item {
	switch {
	case answer.Anyone:
		return Item{Line: Say("People: %s who can sign in, since no role gates it", Strong("anyone"))}
	case len(answer.Roles) == 0:
		return Item{Line: Say("People: none, since only service accounts get it")}
	}
	roles := make([]string, len(answer.Roles))
	for i, role := range answer.Roles {
		roles[i] = role.Name
	}
	var holders List
	for _, holding := range answer.People {
		holders = append(holders, Item{Line: Say("%s%s", holderOf(holding.Holder), viaOf(append(slices.Clip(holding.Via), holding.Role)))})
	}
	return Item{Line: Say("People who hold %s", codeList(roles, "or")), Below: shortened(holders)}
}
