package bundle

import (
	"cmp"
	"fmt"
	"slices"

	"realmsync/pkg/audit"
)

// listedNames is the most that a card lists under one label. The tables have the rest.
const listedNames = 16

// names is the start of a list.
type names struct {
	First []entry
	More  int
}

type entry struct{ Name, Anchor, Detail string }

// add calls newEntry only for an entry that is shown.
func (n *names) add(newEntry func() entry) {
	if len(n.First) < listedNames {
		n.First = append(n.First, newEntry())
	} else {
		n.More++
	}
}

// Total counts the whole list.
func (n names) Total() int { return len(n.First) + n.More }

type agentCard struct {
	audit.Client
	Anchor                             string
	Callers, Callees, Direct, Indirect names
	Findings                           names
}

type resourceCard struct {
	audit.Resource
	Direct, Indirect names
	Gates            names
}

func newCards(r *audit.Review, all []reach) ([]*agentCard, []*resourceCard) {
	agentOf, agents := map[string]*agentCard{}, []*agentCard{}
	for _, c := range r.Clients {
		agentOf[c.ID] = &agentCard{Client: c}
		if c.Agent {
			agents = append(agents, agentOf[c.ID])
			agentOf[c.ID].Anchor = fmt.Sprintf("agent-%d", len(agents))
		}
	}
	link := func(client string) func() entry {
		return func() entry { return entry{Name: client, Anchor: agentOf[client].Anchor} }
	}
	for _, e := range r.Edges {
		agentOf[e.Caller].Callees.add(link(e.Callee))
		agentOf[e.Callee].Callers.add(link(e.Caller))
	}
	for _, f := range r.Findings {
		if agent := agentOf[f.Client]; agent != nil && !f.Excepted {
			agent.Findings.add(func() entry { return entry{Name: f.Code, Detail: f.Message} })
		}
	}

	resourceOf, resources := map[string]*resourceCard{}, resourceCards(r)
	for _, card := range resources {
		resourceOf[card.Name] = card
	}
	for _, run := range all {
		agent, resource := agentOf[run.client], resourceOf[run.resource]
		if run.direct() {
			agent.Direct.add(func() entry { return entry{Name: run.resource, Detail: commas(run.scopes())} })
			resource.Direct.add(func() entry { return entry{run.client, agent.Anchor, commas(run.scopes())} })
			continue
		}
		agent.Indirect.add(func() entry {
			return entry{Name: run.resource, Detail: commas(run.scopes()) + ", through " + anyOf(run.firstSteps())}
		})
		resource.Indirect.add(link(run.client))
	}
	return agents, resources
}

// busiest lists the agents that call the most others, which a picture of groups would hide.
func busiest(agents []*agentCard) names {
	var top names
	sorted := slices.SortedStableFunc(slices.Values(agents), func(a, b *agentCard) int { return b.Callees.Total() - a.Callees.Total() })
	for _, agent := range sorted[:min(3, len(sorted))] {
		top.First = append(top.First, entry{agent.ID, agent.Anchor, "(" + count(agent.Callees.Total(), "callee") + ")"})
	}
	return top
}

// firstSteps returns the agents that the client calls to reach the resource.
func (r reach) firstSteps() []string {
	var called []string
	for _, g := range r.grants {
		called = append(called, g.Through[0])
	}
	slices.Sort(called)
	return slices.Compact(called)
}

func resourceCards(r *audit.Review) []*resourceCard {
	gates := map[string][]string{}
	for _, role := range r.Roles {
		for _, scope := range role.Gates {
			gates[scope] = append(gates[scope], fmt.Sprintf("%s (%s)", role.Name, count(role.Holders, "holder")))
		}
	}
	var cards []*resourceCard
	for _, resource := range r.Resources {
		card := &resourceCard{Resource: resource}
		for _, scope := range resource.Scopes {
			card.Gates.First = append(card.Gates.First, entry{Name: scope, Detail: cmp.Or(anyOf(gates[scope]), "none")})
		}
		cards = append(cards, card)
	}
	return cards
}
