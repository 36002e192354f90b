//go:build keycloak

package access_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"realmsync/internal/kctest"
	"realmsync/pkg/access"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// TestPredictionsEqualKeycloak sends random requests to random realms. The model sees only the realm file.
func TestPredictionsEqualKeycloak(t *testing.T) {
	server := kctest.Shared(t)
	realms, requests := 5, 200
	if kctest.Full() {
		realms, requests = 50, 400
	}
	answers := map[string]int{}
	for seed := range realms {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			run := newTrial(t, server, uint64(seed))
			for range requests {
				answers[run.step()]++
			}
		})
	}
	total, grants := 0, 0
	for _, answer := range slices.Sorted(maps.Keys(answers)) {
		t.Logf("%6d %s", answers[answer], answer)
		if total += answers[answer]; strings.HasSuffix(answer, "granted") {
			grants += answers[answer]
		}
	}
	t.Logf("Keycloak %s: %d requests, %d grants, %d refusals", server.Version, total, grants, total-grants)
	if min(grants, total-grants)*4 < total {
		t.Error("grants and refusals must each be a quarter of the requests at least")
	}
}

// issued is a real token with its prediction.
type issued struct {
	real      kctest.Token
	predicted access.Token
	began     time.Time // its session
	opener    string    // the client that began it
}

type trial struct {
	*randomRealm
	t      *testing.T
	model  *access.Model
	issuer kctest.Issuer
	recent []issued
}

func newTrial(t *testing.T, server *kctest.Server, seed uint64) *trial {
	options, old := realmOptions{}, strings.HasPrefix(server.Version, "26.4.")
	if options.downscoping = seed%5 == 4 && !old; seed%2 == 1 {
		if options.stockScopesKey = "clientScopes"; old {
			options.stockScopesKey = "clientTemplates"
		}
	}
	name := kctest.UniqueName("access")
	r := newDice(seed).realm(name, options)
	server.Import(t, name, r.document)
	return &trial{randomRealm: r, t: t, model: modelFor(t, server.Version, r.document), issuer: server.Issuer(t, name)}
}

func modelFor(t *testing.T, version string, document object) *access.Model {
	t.Helper()
	baseline, err := normal.For(version)
	if err != nil {
		t.Fatal(err)
	}
	return access.New(baseline.File(document, nil).Object, nil)
}

// step sends one request, compares the answers, and returns the kind of the real one.
func (r *trial) step() string {
	request := access.Request{Client: pick(r.dice, r.clients...)}
	r.recent = slices.DeleteFunc(r.recent, func(token issued) bool { return time.Since(token.began) > 2*time.Minute })
	got, subject, user := issued{began: time.Now()}, issued{}, pick(r.dice, r.users...)
	switch n := r.IntN(100); {
	case n < 20:
		request.Grant = access.Login
		request.Person, _ = r.model.User(user)
	case n < 38 || len(r.recent) == 0:
		request.Grant = access.ClientCredentials
	default:
		subject = pick(r.dice, r.recent...)
		request.Grant, request.Subject, got.began = access.Exchange, &subject.predicted, subject.began
	}
	r.fill(&request, subject.real)
	if got.opener = subject.opener; request.Grant != access.Exchange {
		got.opener = request.Client
	}
	client, scope := kctest.Client{ID: request.Client, Secret: request.Client, RedirectURI: redirectURI}, strings.Join(request.Scope, " ")
	switch request.Grant {
	case access.Login:
		got.real = r.issuer.Login(client, user, password, scope)
	case access.ClientCredentials:
		got.real = r.issuer.ClientCredentials(client, scope)
	default:
		got.real = r.issuer.Exchange(client, subject.real.Raw, scope, request.Audience...)
	}
	// A request by the client that began a session changes that session: only its answer knows the new state.
	if subject.opener == request.Client {
		r.recent = slices.DeleteFunc(r.recent, func(token issued) bool { return token.began.Equal(subject.began) })
	}
	got.predicted = r.model.Predict(request)
	kind := string(request.Grant[strings.LastIndex(string(request.Grant), ":")+1:])
	if difference := mismatch(got, request.Grant); difference != "" {
		r.t.Errorf("%s by %s, scope %q, audience %q (user %s, subject token %s)\npredicted: %s\nKeycloak: %s\n(-Keycloak +predicted):\n%s",
			kind, request.Client, scope, request.Audience, user, subject.real.Claims, got.predicted.Why, got.real.Description, difference)
	} else if got.real.Granted() {
		r.recent = append(r.recent[max(0, len(r.recent)-11):], got)
	}
	if got.real.Granted() {
		return kind + " granted"
	}
	return kind + " " + got.real.Error
}

// fill mostly chooses what could work, going by the file and the real subject token.
func (r *trial) fill(request *access.Request, subject kctest.Token) {
	clients := r.document.Objects("clients")
	likely := slices.DeleteFunc(slices.Clone(clients), func(c object) bool {
		switch id := c.Text("clientId"); request.Grant {
		case access.Login:
			return !c.Bool("standardFlowEnabled")
		case access.ClientCredentials:
			return !c.Bool("serviceAccountsEnabled")
		default:
			return id != subject.Claims.Text("azp") && !slices.Contains(subject.Audiences(), id)
		}
	})
	client := pick(r.dice, clients...)
	if r.chance(85) && len(likely) > 0 {
		client = pick(r.dice, likely...)
	}
	request.Client = client.Text("clientId")
	request.Scope = slices.Concat(r.some(60, []string{"openid"}), r.some(pick(r.dice, 0, 25, 50), client.Texts("optionalClientScopes")), r.some(5, client.Texts("defaultClientScopes")))
	if r.chance(12) {
		request.Scope = append(request.Scope, pick(r.dice, append([]string{"nothing"}, r.scopes...)...))
	}
	if request.Grant == access.Exchange && r.chance(30) {
		candidates := r.model.Predict(*request).Audience
		if len(candidates) == 0 || r.chance(25) {
			candidates = append([]string{"api0"}, r.clients...)
		}
		request.Audience = append(r.some(10, candidates), pick(r.dice, candidates...))
	}
	if r.chance(1) {
		request.Client = "nobody"
	}
}

// mismatch compares all that is predicted with the real answer.
func mismatch(got issued, grant access.GrantType) string {
	answer, predicted := got.real, got.predicted
	want := access.Token{Outcome: access.Refused, Azp: predicted.Azp, Error: access.ErrorCode(answer.Error), Status: answer.Status}
	if grant == access.Login && predicted.Status == 0 {
		want.Status = 0
	}
	if claims := answer.Claims; answer.Granted() {
		want = access.Token{Outcome: access.Granted, Azp: claims.Text("azp"), Audience: answer.Audiences(), Scope: answer.Scopes(), Roles: rolesIn(claims)}
		want.Claims = slices.DeleteFunc(claims.Keys(), func(claim string) bool {
			return slices.Contains(predicted.ClaimsIfSet, claim) || slices.Contains([]string{"aud", "azp", "exp", "iat", "iss", "jti", "scope", "sid", "typ"}, claim)
		})
		expires, _ := claims.Int("exp")
		issuedAt, _ := claims.Int("iat")
		// A lifespan that the session caps is shorter by the session's age.
		want.Lifespan = expires - issuedAt
		if short := predicted.Lifespan - want.Lifespan; short >= -1 && short <= int(time.Since(got.began).Seconds())+2 {
			want.Lifespan = predicted.Lifespan
		}
	}
	return cmp.Diff(want, predicted, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(access.Token{}),
		cmpopts.IgnoreFields(access.Token{}, "Why", "Fix", "User", "ClaimsIfSet", "Reasons"))
}

func rolesIn(claims realm.Object) []string {
	roles := claims.Object("realm_access").Texts("roles")
	byClient := claims.Object("resource_access")
	for id := range byClient {
		for _, name := range byClient.Object(id).Texts("roles") {
			roles = append(roles, id+"/"+name)
		}
	}
	slices.Sort(roles)
	return roles
}
