package adopt

import (
	"cmp"
	"errors"
	"slices"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/merge"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
)

// Dir is the folder of proposals, beside realmsync.yaml. Nothing reads it.
const Dir = "proposed"

// Proposal is a declaration for a hand-written client, and what adopting it would do.
type Proposal struct {
	Name     string   `json:"name"`
	ClientID string   `json:"client_id"`
	File     string   `json:"file"` // from the folder of realmsync.yaml
	Text     []byte   `json:"-"`
	Surfaces []string `json:"surfaces"`
	Needs    []string `json:"needs,omitempty"`    // the agents that it calls, which must be adopted with it or before it
	Obstacle string   `json:"obstacle,omitempty"` // why it cannot be adopted as it stands
	Remedy   string   `json:"remedy,omitempty"`   // for the obstacle
	Effects  *Effects `json:"effects,omitempty"`  // nil with an obstacle
}

// Propose returns a proposal for each client that looks like an agent, sorted by name.
// Their effects come from really merging them, all at once, under the given configuration.
func Propose(file *realmfile.File, config *declare.Config) ([]*Proposal, error) {
	baseline, err := normal.For(config.Keycloak)
	if err != nil {
		return nil, err
	}
	if config.ViaConfigCLI() {
		baseline = baseline.ForConfigCLI()
	}
	before := newSide(baseline, file.Realm)
	clients := newSurvey(baseline, before.realm, before.model)
	proposals := make([]*Proposal, len(clients.agents))
	for i, client := range clients.agents {
		d := clients.declare(client)
		proposals[i] = &Proposal{Name: d.Name, ClientID: client.Text("clientId"), File: Dir + "/" + d.Name + ".yaml", Text: d.text(), Surfaces: d.Surfaces, Needs: d.A2ACalls}
	}
	slices.SortFunc(proposals, func(a, b *Proposal) int { return cmp.Compare(a.Name, b.Name) })
	assumed := *config
	assumed.Keycloak = cmp.Or(config.Keycloak, Minor(baseline.Version))
	for open := slices.Clone(proposals); len(open) > 0; {
		merged, err := mergeAll(file, &assumed, open)
		if err == nil {
			predictEffects(open, before, newSide(baseline, merged), clients.stock)
			break
		}
		open = setAside(open, err)
	}
	return proposals, nil
}

func mergeAll(file *realmfile.File, config *declare.Config, proposals []*Proposal) (realm.Object, error) {
	sources := make([]declare.Source, len(proposals))
	for i, p := range proposals {
		sources[i] = declare.Source{Name: p.File, Text: p.Text}
	}
	estate, err := declare.Parse(config, sources)
	if err != nil {
		return nil, err
	}
	result, err := merge.Merge(file, estate)
	if err != nil {
		return nil, err
	}
	return result.Realm, nil
}

// setAside gives an obstacle to the proposals that an error names, and to their callers, and returns the others.
// An error that names none is an obstacle to all.
func setAside(open []*Proposal, err error) []*Proposal {
	problems, _ := errors.AsType[problem.List](err)
	byFile, callers := map[string]*Proposal{}, map[string][]*Proposal{}
	for _, p := range open {
		byFile[p.File] = p
		for _, callee := range p.Needs {
			callers[callee] = append(callers[callee], p)
		}
	}
	var blocked []*Proposal
	block := func(p *Proposal, obstacle, remedy string) {
		if p != nil && p.Obstacle == "" {
			p.Obstacle, p.Remedy, blocked = obstacle, remedy, append(blocked, p)
		}
	}
	for _, fault := range problems {
		block(byFile[fault.File], fault.Message, fault.Remedy)
	}
	if len(blocked) == 0 {
		obstacle, remedy := err.Error(), ""
		if len(problems) > 0 {
			obstacle, remedy = problems[0].String()+": "+problems[0].Message, problems[0].Remedy
		}
		for _, p := range open {
			block(p, obstacle, remedy)
		}
	}
	for i := 0; i < len(blocked); i++ {
		for _, caller := range callers[blocked[i].Name] {
			block(caller, "it calls "+blocked[i].Name+", which cannot be adopted yet", "")
		}
	}
	return slices.DeleteFunc(open, func(p *Proposal) bool { return p.Obstacle != "" })
}

// side is the realm before or after adoption.
type side struct {
	realm   *normal.Realm
	model   *access.Model
	clients map[string]realm.Object
}

// probeClient signs a person in, so that an exchange can be predicted for an agent that nobody calls yet.
const probeClient = "realmsync probe"

func newSide(baseline *normal.Baseline, document realm.Object) side {
	s := side{realm: baseline.File(document, nil), clients: map[string]realm.Object{}}
	for _, client := range s.realm.Object.Objects("clients") {
		s.clients[client.Text("clientId")] = client
	}
	probe := realm.Object{"clientId": probeClient, "enabled": true, "standardFlowEnabled": true, "redirectUris": []any{"https://example.test"}}
	s.model = access.New(s.realm.Object.With("clients", append(slices.Clip(s.realm.Object.List("clients")), probe)), nil)
	return s
}
