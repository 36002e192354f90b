package render

import (
	"path"
	"slices"
	"strings"

	"realmsync/pkg/adopt"
	"realmsync/pkg/declare"
)

const proposalsShown = 50

// Init says what was written and inferred, what adopting each proposal would change, and what to do next.
func Init(r *adopt.Report) Document {
	return slices.Concat(
		Document{Say("Wrote %s.", codeList(r.Written, "and"))},
		initSettings(r.Settings), initProposals(r), initViewer(r.Viewer), Document{Heading("Next"), initSteps(r)},
	)
}

func initSettings(s adopt.Settings) Document {
	inferred := func(key string, setting adopt.Setting) Item {
		return Item{Line: Say("%s, from %s", Code(key+": "+setting.Value), setting.From)}
	}
	list := List{inferred("keycloak", s.Keycloak), inferred("placeholders", s.Placeholders)}
	if s.Keycloak.From == "" {
		list[0] = Item{Mark: Bang, Line: Say("The file shows no supported version of the server (%s). Set %s before you add an agent.",
			Code("--keycloak-version"), Code("keycloak:"))}
	}
	if s.Placeholders.From == "" {
		list[1] = Item{Mark: Bang, Line: Say("The file does not show who fills placeholders (%s), so %s is assumed. If Flux or keycloak-config-cli does, change %s.",
			Code("--placeholders"), Code(s.Placeholders.Value), Code("placeholders:"))}
	}
	if s.Realm == "" {
		list = append(list, Item{Mark: Bang, Line: Say("The realm's name is a placeholder. Give its value under %s, and set %s.", Code("vars:"), Code("realm:"))})
	}
	if s.Delivery == "" {
		list = append(list, Item{Line: Say("No delivery is set (%s). Keycloak's start-up import skips a realm that exists, so a commit may not arrive.", Code("--delivery"))})
	}
	return Document{Heading("Settings"), list}
}

func initProposals(r *adopt.Report) Document {
	if len(r.Proposals) == 0 {
		return Document{Heading("Proposals"), Say("No client looks like an agent: none exchanges tokens or acts for itself.")}
	}
	var list List
	for _, p := range r.Proposals[:min(len(r.Proposals), proposalsShown)] {
		list = append(list, Item{
			Line:  Say("%s, for the client %s (%s)", Code(path.Join(r.Dir, p.File)), Code(p.ClientID), strings.Join(p.Surfaces, ", ")),
			Below: adoptionEffects(p),
		})
	}
	if rest := len(r.Proposals) - len(list); rest > 0 {
		list = append(list, Item{Line: Say("and %s more: %s shows the same for each one that you move", rest, Code("realmsync plan"))})
	}
	return Document{Heading("Proposals"), Say("Nothing changes until you move one to %s. Adopting it would do this:", Code(path.Join(r.Dir, "agents")+"/")), list}
}

func adoptionEffects(p *adopt.Proposal) List {
	if p.Effects == nil {
		item := Item{Mark: Bang, Line: Say("it cannot be adopted as it stands: %s", p.Obstacle)}
		if p.Remedy != "" {
			item.Below = List{{Line: Say("fix: %s", p.Remedy)}}
		}
		return List{item}
	}
	var list List
	e := p.Effects
	for _, part := range []struct {
		noun  string
		shift adopt.Shift
	}{{"audience", e.Audiences}, {"scope", e.Scopes}, {"role", e.Roles}, {"claim", e.Claims}} {
		if names := part.shift.Lost; len(names) > 0 {
			list = append(list, Item{Mark: Minus, Line: Say("its tokens lose %s: %s", Count(len(names), part.noun), codeList(names, "and"))})
		}
		if names := part.shift.Gained; len(names) > 0 {
			list = append(list, Item{Mark: Plus, Line: Say("its tokens gain %s: %s", Count(len(names), part.noun), codeList(names, "and"))})
		}
	}
	if e.LifespanBefore != e.LifespanAfter {
		list = append(list, Item{Mark: Tilde, Line: Say("its tokens last %s seconds, not %s", e.LifespanAfter, e.LifespanBefore)})
	}
	for _, notice := range e.Notices {
		list = append(list, Item{Mark: Bang, Line: noticeLine(notice, nil)})
	}
	if e.Unknown != "" {
		list = append(list, Item{Mark: Bang, Line: Say("not all of its tokens can be predicted: %s", e.Unknown)})
	}
	if len(list) == 0 {
		list = append(list, Item{Line: Say("its tokens stay as they are")})
	}
	if len(e.Settings) > 0 {
		list = append(list, Item{Mark: Tilde, Line: Say("other settings that change: %s", Codes(e.Settings))})
	}
	if len(p.Needs) > 0 {
		list = append(list, Item{Line: Say("it calls %s, which must be moved with it or before it", codeList(p.Needs, "and"))})
	}
	return list
}

func initViewer(v adopt.Viewer) Document {
	document := Document{Heading("A view-only client")}
	if v.Present {
		return append(document, Say("The realm already has a client %s. Its service account needs the roles %s.", Code(v.ClientID), Codes(v.Roles)))
	}
	return append(document,
		Say("realmsync reads the server with this client. Add it to the realm and set %s where the realm is imported, or create the same in the console.", Code(v.Variable)),
		Listing{Language: v.Language, Text: v.Text})
}

func initSteps(r *adopt.Report) List {
	command := func(name string) Span { return Code(strings.TrimSpace("realmsync " + name + " " + r.Flags)) }
	var steps List
	if len(r.Variables) > 0 {
		steps = append(steps, Item{Mark: Bang, Line: Say("Before the realm file is imported anywhere, set %s: an unset one becomes a guessable secret.", Codes(r.Variables))})
	}
	if len(r.NoSecret) > 0 {
		steps = append(steps, noSecretStep(r.NoSecret))
	}
	if len(r.LeftOut) > 0 {
		steps = append(steps, Item{Mark: Bang, Line: Say("Add by hand what could not be written:"), Below: shortened(notes(r.LeftOut))})
	}
	if job := r.Job; job != nil {
		steps = append(steps, Item{Line: Say("Add %s to your kustomization. It needs the Secret %s, with a key for each placeholder, and %s, with %s.",
			Code(job.File), Code(job.ClientSecrets), Code(job.LoginSecret), codeList([]string{"KEYCLOAK_URL", "KEYCLOAK_CLIENTID", "KEYCLOAK_CLIENTSECRET"}, "and"))})
	}
	return append(steps,
		Item{Line: Say("Commit %s with the realm file. %s then shows no change.", Code(path.Join(r.Dir, declare.ConfigFile)), command("plan"))},
		Item{Line: Say("Set %s, %s and %s, and run %s.", Code("KEYCLOAK_URL"), Code("KEYCLOAK_CLIENT_ID="+r.Viewer.ClientID), Code("KEYCLOAK_CLIENT_SECRET"), command("drift"))},
	)
}
