package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"realmsync/pkg/adopt"
	"realmsync/pkg/declare"
	"realmsync/pkg/keycloak"
	"realmsync/pkg/plan"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/source"
)

// session is one command at work on one realm.
type session struct {
	*App
	options Options
	project *source.Project
	config  *declare.Config // never nil: without realmsync.yaml, it is empty

	vars      map[string]string // of the configuration and the flags
	givenVars map[string]string // of the flags alone
	client    *keycloak.Client  // once the server was read
	exported  *normal.Baseline  // once --baseline was read
	meter     meter
	notes     []string
}

func (a *App) open(ctx context.Context, o Options, need source.Need) (*session, error) {
	project, err := source.Open(ctx, o.Selection, need)
	if err != nil {
		return nil, err
	}
	return a.newSession(o, project)
}

func (a *App) newSession(o Options, project *source.Project) (s *session, err error) {
	s = &session{App: a, options: o, project: project, config: cmp.Or(project.Config, &declare.Config{}), vars: map[string]string{}}
	if o.KeycloakVersion != "" {
		// The merge depends on it too.
		if _, err := normal.For(o.KeycloakVersion); err != nil {
			return nil, err
		}
		s.config.Keycloak = o.KeycloakVersion
	}
	s.givenVars, err = readVars(o)
	maps.Copy(s.vars, project.Vars)
	maps.Copy(s.vars, s.givenVars)
	return s, err
}

func (s *session) close(ctx context.Context) {
	if s.client != nil {
		s.client.Close(ctx)
	}
}

func readVars(o Options) (map[string]string, error) {
	vars := map[string]string{}
	for _, name := range o.VarFiles {
		text, err := source.ReadFile(name, name)
		if err != nil {
			return nil, err
		}
		values, err := realmfile.ReadEnv(name, text)
		if err != nil {
			return nil, err
		}
		maps.Copy(vars, values)
	}
	for _, pair := range o.Vars {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, errors.New("--var takes NAME=VALUE")
		}
		vars[name] = value
	}
	return vars, nil
}

func (s *session) note(pattern string, values ...any) {
	s.notes = append(s.notes, fmt.Sprintf(pattern, values...))
}

// baseline returns what a whole realm is judged by. reading may be nil.
func (s *session) baseline(reading *keycloak.Reading) (*normal.Baseline, plan.Keycloak, error) {
	baseline, chosen, err := s.pickVersion(reading)
	if err != nil {
		return nil, chosen, err
	}
	if s.config.ViaConfigCLI() {
		baseline = baseline.ForConfigCLI()
	}
	if reading != nil {
		baseline = baseline.ForServer(reading.Realm)
	}
	return baseline, chosen, nil
}

func (s *session) pickVersion(reading *keycloak.Reading) (*normal.Baseline, plan.Keycloak, error) {
	if s.options.Baseline != "" {
		err := s.readBaseline()
		return s.exported, plan.Keycloak{Version: "unrecorded", From: "--baseline"}, err
	}
	chosen := plan.Keycloak{From: "the newest supported"}
	switch {
	case s.options.KeycloakVersion != "":
		chosen = plan.Keycloak{Version: s.options.KeycloakVersion, From: "--keycloak-version"}
	case s.config.Keycloak != "":
		chosen = plan.Keycloak{Version: s.config.Keycloak, From: declare.ConfigFile}
	case reading != nil:
		chosen = versionOf(reading)
	}
	baseline, err := normal.For(chosen.Version)
	if err != nil {
		return nil, chosen, err
	}
	chosen.Version = cmp.Or(chosen.Version, adopt.Minor(baseline.Version))
	return baseline, chosen, nil
}

func (s *session) readBaseline() error {
	if s.exported != nil {
		return nil
	}
	file, err := readRealmFile(s.options.Baseline, "")
	if err == nil {
		s.exported, err = normal.FromExport(file.Realm)
	}
	return err
}

func versionOf(reading *keycloak.Reading) plan.Keycloak {
	if reading.Version != "" {
		return plan.Keycloak{Version: reading.Version, From: "the server"}
	}
	return plan.Keycloak{Version: adopt.Minor(normal.BestFit(reading.Realm).Version), From: "the best fit"}
}

// judgedBy picks the baseline, and returns the head of a report with the notes so far. Both arguments may be nil.
func (s *session) judgedBy(file *realmfile.File, reading *keycloak.Reading) (*normal.Baseline, plan.Subject, error) {
	subject := plan.Subject{Environment: s.options.Env}
	if reading != nil {
		subject.Realm = reading.Realm.Text("realm")
	}
	if file != nil {
		subject.Realm, subject.File = cmp.Or(s.config.Realm, file.Realm.Text("realm")), file.Name
		if reading == nil && file.Realm.Has(normal.ExportKey) {
			reading = &keycloak.Reading{Realm: file.Realm}
		}
	}
	baseline, chosen, err := s.baseline(reading)
	if err != nil {
		return nil, subject, err
	}
	subject.Keycloak, subject.Notes = chosen, append([]string(nil), s.notes...)
	if baseline.Note != "" {
		subject.Notes = append(subject.Notes, baseline.Note)
	}
	if reading != nil && s.config.Keycloak != "" && s.options.Baseline == "" && !plan.Incomplete(reading.Gaps) {
		// The best fit cannot tell a version that is newer than any baseline.
		if live := versionOf(reading); adopt.Minor(live.Version) != adopt.Minor(chosen.Version) && (reading.Version != "" || baseline.Note == "") {
			subject.Notes = append(subject.Notes, fmt.Sprintf("%s says Keycloak %s, but by %s it is %s. What differs between the two shows as drift: correct the version.",
				chosen.From, chosen.Version, live.From, live.Version))
		}
	}
	return baseline, subject, nil
}

// realmName returns the name that a file's realm has on the server. The file may be nil.
func (s *session) realmName(file *realmfile.File) (string, error) {
	if name := cmp.Or(s.options.Realm, s.project.RealmName()); name != "" || file == nil {
		return name, nil
	}
	name := normal.Fill(file.Realm.Text("realm"), s.vars)
	if len(realm.Placeholders(name)) > 0 {
		return "", problem.At(file.Position(realm.Path{"realm"}), "the realm's name is a placeholder", "give its value with --var, or the name with --realm")
	}
	return name, nil
}
