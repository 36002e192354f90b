package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/declare"
	"realmsync/pkg/gateway"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/plan"
	"realmsync/pkg/render"
)

// ExplainOptions are the arguments and flags of explain.
type ExplainOptions struct {
	Chain           []string // clients, and last perhaps a resource
	User, Subject   string
	Roles           []string // nil if the flag is not given
	Scope, Audience []string
	WhoCan, Tools   string
	Graph, Live     bool
}

// Explain predicts a token or a chain, says who can reach a right, draws the graph, or lists an agent's tools.
func (a *App) Explain(ctx context.Context, o Options, q ExplainOptions) (Exit, error) {
	return a.run(ctx, o, func(ctx context.Context, o Options) (outcome, error) {
		s, err := a.open(ctx, o, needFor(q.Live))
		if err != nil {
			return outcome{}, err
		}
		defer s.close(ctx)
		v, err := s.explained(ctx, q)
		if err != nil {
			return outcome{}, err
		}
		for _, note := range v.subject.Notes {
			a.warn("%s", note)
		}
		model := access.New(v.realm.Object, v.Estate.Resources())
		switch {
		case q.Graph:
			return explainGraph(model, o.Format), nil
		case q.WhoCan != "":
			return explainWhoCan(model, v, q.WhoCan)
		case q.Tools != "":
			return explainTools(model, v, q)
		}
		return explainChain(model, v, q)
	})
}

// explained returns the live realm, the file that --file names, or else the file as apply would leave it.
func (s *session) explained(ctx context.Context, q ExplainOptions) (v view, err error) {
	if q.Live {
		options := keycloak.ReadOptions{AllUsers: q.WhoCan != ""}
		if q.User != "" {
			options.Users = []string{q.User}
		}
		if v, err = s.viewLive(ctx, options); err == nil && plan.Incomplete(v.realm.Gaps) {
			err = incomplete(v.realm.Gaps)
		}
		return v, err
	}
	if v.Snapshot, err = s.project.Working(ctx); err != nil {
		return v, err
	}
	document := v.File.Realm
	if v.Estate != nil && !s.project.RealmFile.Named {
		merged, lagging, err := lags(v.Snapshot)
		if err != nil {
			return v, err
		}
		if lagging {
			s.note("%s lags its declarations. This is the realm as apply would leave it; name the file with --file to see it as it is.", v.File.Name)
		}
		document = merged
	}
	if v.baseline, v.subject, err = s.judgedBy(v.File, nil); err == nil {
		v.realm = s.withoutGivenVars(v.baseline.File(document, s.vars), v.baseline, v.File)
	}
	return v, err
}

func explainGraph(model *access.Model, format render.Format) outcome {
	graph := model.Graph()
	return outcome{data: struct {
		Version int `json:"version"`
		access.Graph
	}{plan.FormatVersion, graph}, view: func() render.Document { return render.Graph(graph, format) }}
}

func explainWhoCan(model *access.Model, v view, name string) (outcome, error) {
	answers, err := model.WhoCan(name)
	locate := plan.Locator(v.File, v.Estate)
	for _, answer := range answers {
		for i, grant := range answer.Clients {
			if grant.Direct() && !v.realm.Live {
				answer.Clients[i].Cause.Position = locate(grant.Cause.Ref, grant.Cause.Path)
			}
		}
	}
	return outcome{data: struct {
		Version int               `json:"version"`
		Rights  []access.Reachers `json:"rights"`
	}{plan.FormatVersion, answers}, view: func() render.Document { return render.WhoCan(answers, model.Names()) }}, err
}

func explainTools(model *access.Model, v view, q ExplainOptions) (outcome, error) {
	question, err := q.question(model, v.Estate, []string{q.Tools})
	if err != nil {
		return outcome{}, err
	}
	offers, err := gateway.Offers(v.Gateways, model, question)
	return outcome{data: struct {
		Version int             `json:"version"`
		Offers  []gateway.Offer `json:"offers"`
	}{plan.FormatVersion, offers}, view: func() render.Document { return render.Tools(offers, model.Names()) }}, err
}

func explainChain(model *access.Model, v view, q ExplainOptions) (outcome, error) {
	clients, resource := q.Chain, ""
	if last := len(clients) - 1; last > 0 && isResource(model, clients[last]) {
		clients, resource = clients[:last], clients[last]
	}
	if q.Subject != "" && len(q.Chain) > 1 {
		return outcome{}, errors.New("--subject is for one token: in a chain, name that client first")
	}
	question, err := q.question(model, v.Estate, clients)
	if err != nil {
		return outcome{}, err
	}
	var chain access.Chain
	if question.Resource = resource; len(q.Chain) == 1 {
		chain = model.Single(question)
	} else if chain, err = model.Walk(question); err != nil {
		return outcome{}, err
	}
	token := chain.Hops[len(chain.Hops)-1].Token
	token.Outcome, token.Why, token.Fix = chain.Outcome, chain.Why, chain.Fix
	return outcome{data: struct {
		Version int `json:"version"`
		access.Token
		Hops []access.Hop `json:"hops"`
	}{plan.FormatVersion, token, chain.Hops}, view: func() render.Document { return render.Chain(chain, v.subject.Realm, model.Names()) }}, nil
}

// isResource reports whether the end of a chain receives the last token, and does not exchange it.
func isResource(model *access.Model, name string) bool {
	id, err := model.Find(name)
	client, _ := model.Client(id)
	return err != nil || !client.Exchanges && client.Name == client.ID && !client.SignsIn && !client.Itself ||
		slices.ContainsFunc(model.Resources(), func(r access.Resource) bool { return r.Name == name })
}

func (q ExplainOptions) question(model *access.Model, estate *declare.Estate, clients []string) (access.Question, error) {
	question := access.Question{Scope: strings.Fields(strings.Join(q.Scope, " ")), Audience: q.Audience}
	if q.Subject != "" {
		clients = append([]string{q.Subject}, clients...)
	}
	for _, name := range clients {
		id, err := model.Find(name)
		if err != nil {
			return question, err
		}
		question.Clients = append(question.Clients, id)
	}
	if estate != nil {
		for _, agent := range estate.Agents {
			if agent.Has(declare.Gateway) {
				question.Narrowing = append(question.Narrowing, agent.ClientID)
			}
		}
	}
	var person access.Person
	var err error
	switch {
	case q.User != "":
		person, err = model.User(q.User)
	case q.Roles != nil:
		person, err = model.Holder(q.Roles)
	default:
		return question, nil
	}
	question.Person = &person
	return question, err
}
