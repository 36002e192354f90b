package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"realmsync/pkg/keycloak"
	"realmsync/pkg/plan"
	"realmsync/pkg/realm/normal"
	"realmsync/pkg/realmfile"
	"realmsync/pkg/render"
	"realmsync/pkg/render/bundle"
	"realmsync/pkg/source"
)

// liveSide names a server as a side of diff: live, or live:ENV for the variables of an environment.
const liveSide = "live"

// diffSide is a file or a reading.
type diffSide struct {
	name    string
	file    *realmfile.File
	reading *keycloak.Reading
}

func (d diffSide) isLive() bool { return d.name == liveSide || strings.HasPrefix(d.name, liveSide+":") }

// Diff compares any two realms.
func (a *App) Diff(ctx context.Context, o Options, first, second string) (Exit, error) {
	return a.run(ctx, o, func(ctx context.Context, o Options) (outcome, error) {
		report, err := a.diff(ctx, o, [2]diffSide{{name: first}, {name: second}})
		if err != nil {
			return outcome{}, err
		}
		return outcome{report, func() render.Document { return render.Diff(report, first, second) }, exitOf(report)}, nil
	})
}

func (a *App) diff(ctx context.Context, o Options, sides [2]diffSide) (report *plan.Report, err error) {
	// Any two realms may be meant, so a configuration counts only if it is asked for.
	project := &source.Project{}
	if o.Dir != "" || o.Env != "" {
		if project, err = source.Open(ctx, source.Selection{Dir: o.Dir, Root: o.Root, Env: o.Env}, source.Declarations); err != nil {
			return nil, err
		}
	}
	s, err := a.newSession(o, project)
	if err != nil {
		return nil, err
	}
	for i, side := range sides {
		if !side.isLive() {
			if sides[i].file, err = readRealmFile(side.name, o.Realm); err != nil {
				return nil, err
			}
		}
	}
	file := cmp.Or(sides[0].file, sides[1].file)
	for i, side := range sides {
		if side.isLive() {
			if sides[i].reading, err = a.readSide(ctx, o, side.name, file); err != nil {
				return nil, err
			}
		}
	}
	for _, side := range sides {
		if side.file != nil && side.file.Realm.Has(normal.ExportKey) {
			file = side.file // an export shows its server's version
		}
	}
	baseline, subject, err := s.judgedBy(file, cmp.Or(sides[1].reading, sides[0].reading))
	if err != nil {
		return nil, err
	}
	var realms [2]*normal.Realm
	for i, side := range sides {
		if side.file != nil {
			realms[i] = baseline.File(side.file.Realm, s.vars)
		} else {
			realms[i] = baseline.Live(side.reading.Realm, side.reading.Gaps)
		}
	}
	subject.File = ""
	report = plan.Between(subject, realms[0], realms[1], project.Ignore)
	report.LiveChecked = sides[0].isLive() || sides[1].isLive()
	return report, nil
}

// readSide reads a server. The other side's file, if any, names the realm unless a flag or the environment does.
func (a *App) readSide(ctx context.Context, o Options, name string, other *realmfile.File) (*keycloak.Reading, error) {
	if _, env, ok := strings.Cut(name, ":"); ok {
		if o.Env, o.Server.URL = env, ""; a.Getenv("KEYCLOAK_URL"+variableEnding(env)) == "" {
			return nil, errors.New(name + " needs KEYCLOAK_URL" + variableEnding(env) + ", and credentials with the same ending")
		}
	}
	s, err := a.newSession(o, &source.Project{})
	if err != nil {
		return nil, err
	}
	defer s.close(ctx)
	return s.read(ctx, other, keycloak.ReadOptions{})
}

// readRealmFile reads a realm file, or the realm of an export's folder. The name picks among several realms.
func readRealmFile(path, realmName string) (*realmfile.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, bundle.RealmFile)
	}
	text, err := source.ReadFile(path, path)
	if err != nil {
		return nil, err
	}
	if file, err := realmfile.Parse(path, text, ""); err == nil || realmName == "" {
		return file, err
	}
	return realmfile.Parse(path, text, realmName)
}
