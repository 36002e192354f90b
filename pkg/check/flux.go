package check

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fluxcd/pkg/envsubst/parse"

	"realmsync/pkg/declare"
	"realmsync/pkg/realm"
)

// maxDollars bounds the work of Flux's parser, which copies the text at each $$.
const maxDollars = 2000

// findFluxFaults reads each text with Flux's own parser.
func findFluxFaults(s *scan) {
	filler := s.effectiveFiller()
	if !filler.ThroughFlux() {
		return
	}
	eachScalar(s.File.Realm, nil, func(value any, at realm.Path) {
		var f Finding
		faulty := holds(value, func(text string) bool {
			f = fluxFault(text, filler == declare.ByKeycloakBehindFlux && realm.IsSecretPath(at))
			return f.Message != ""
		})
		if !faulty {
			return
		}
		if _, isSecret := value.(realm.Secret); isSecret {
			f.Message = "Flux would not pass on a dollar sign"
		}
		f.Message += " in " + fieldName(at)
		s.reportAt(at, f)
	})
}

// fluxFault returns what Flux makes of a text, if that is not what its author means.
func fluxFault(text string, meantForKeycloak bool) Finding {
	switch dollars := strings.Count(text, "$"); {
	case dollars == 0:
		return Finding{}
	case dollars > maxDollars:
		return Finding{Message: fmt.Sprintf("more than %d dollar signs are too many to judge", maxDollars), Fix: "Split the value."}
	}
	tree, err := parse.Parse(text)
	if err != nil {
		return Finding{Message: "Flux cannot parse a ${…}"}
	}
	for _, call := range substitutions(tree.Root) {
		switch {
		case (realm.Placeholder{Name: call.Param}).KeycloakOwn() || meantForKeycloak:
			return Finding{Code: fluxAlters, Message: fmt.Sprintf("Flux would blank ${%s}, which is meant for Keycloak,", call.Param)}
		case call.Name == ":" && !isOffset(call.Args):
			return Finding{Code: fluxAlters, Message: fmt.Sprintf("Flux would ignore the default of ${%s}", call.Param),
				Fix: "Write ${X:=default} for Flux, or $${X:default} for Keycloak."}
		}
	}
	if strings.Contains(strings.ReplaceAll(strings.ReplaceAll(text, "$${", ""), "$$(", ""), "$$") {
		return Finding{Code: fluxAlters, Message: "Flux would turn $$ into $", Fix: "If two dollar signs are meant, pass the value through a variable."}
	}
	return Finding{}
}

func substitutions(n parse.Node) []*parse.FuncNode {
	var found []*parse.FuncNode
	var descend func(parse.Node)
	descend = func(n parse.Node) {
		switch v := n.(type) {
		case *parse.FuncNode:
			found = append(found, v)
		case *parse.ListNode:
			for _, child := range v.Nodes {
				descend(child)
			}
		}
	}
	descend(n)
	return found
}

// isOffset reports whether ${X:…} is what Flux takes it for: a substring.
func isOffset(arguments []parse.Node) bool {
	for _, argument := range arguments {
		if text, ok := argument.(*parse.TextNode); ok {
			if _, err := strconv.Atoi(text.Value); err != nil {
				return false
			}
		}
	}
	return true
}
