// Package source loads a project's files, from the work tree or from a commit, as one snapshot.
//
// What a repository holds is untrusted: every path that comes from it is confined before it is read.
package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"realmsync/pkg/declare"
	"realmsync/pkg/git"
	"realmsync/pkg/problem"
)

// Selection is what the command line says about where things lie. Every field may be empty.
type Selection struct {
	Dir, Root, File, Realm, Env, Base string
}

// Need says what a command cannot do without.
type Need int

// The needs, from the least.
const (
	Nothing      Need = iota // a server will do, so a Project may have no RealmFile
	RealmFile                // --file will do, so a Project may have no Config
	Declarations             // realmsync.yaml
)

const defaultDir = "declarations"

// Project is a folder of declarations, a realm file, or both.
type Project struct {
	Dir       string          // absolute; "" without a Config
	Repo      *git.Repo       // that holds Dir, or else the realm file; may be nil
	Config    *declare.Config // as in the work tree
	RealmFile *Place
	Ignore    []string          // with --base, the base's
	Vars      map[string]string // with --base, the base's where it has them

	Base      string // the ref, as typed
	BaseTip   string
	MergeBase string

	selection Selection
	bounds    bounds
	cwd       string
}

// Open finds the configuration and the realm file. It reads no declaration and no realm yet.
func Open(ctx context.Context, selection Selection, need Need) (*Project, error) {
	cwd, err := RealPath(".")
	if err != nil {
		return nil, err
	}
	p := &Project{selection: selection, cwd: cwd, Base: selection.Base}
	required := need == Declarations || selection.Dir != "" || selection.Env != "" || need == RealmFile && selection.File == ""
	dir := selection.Folder()
	if exists(filepath.Join(dir, declare.ConfigFile)) {
		err = p.openConfig(ctx, dir)
		if !required && !p.describes(selection, err) {
			p, err = &Project{selection: selection, cwd: cwd, Base: selection.Base}, nil
		}
	} else if required {
		err = missingConfig(selection, need)
	}
	if err != nil {
		return nil, err
	}
	if p.Config == nil && selection.File == "" {
		return p, nil
	}
	return p, p.placeRealmFile(ctx)
}

// RealmName returns the name of the realm as the configuration, or with a file the command line, gives it, or "".
func (p *Project) RealmName() string {
	if p.RealmFile == nil {
		return ""
	}
	return p.RealmFile.realmName
}

// Folder returns where realmsync.yaml is looked for.
func (s Selection) Folder() string {
	if s.Dir == "" && exists(declare.ConfigFile) {
		return "."
	}
	return cmp.Or(s.Dir, defaultDir)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// describes reports whether a configuration that was only found, not asked for, is about the selected realm.
// One that is broken is taken to be, since going on without its policy would not be safe.
func (p *Project) describes(selection Selection, openError error) bool {
	switch {
	case openError != nil:
		return true
	case selection.File != "":
		named, err := os.Stat(selection.File)
		configured, otherErr := os.Stat(p.configured(p.Config.File))
		return err == nil && otherErr == nil && os.SameFile(named, configured)
	}
	return selection.Realm == "" || p.Config.Realm == "" || selection.Realm == p.Config.Realm
}

func missingConfig(selection Selection, need Need) error {
	where := ". or " + defaultDir
	if selection.Dir != "" {
		where = selection.Dir
	}
	remedy := "name its folder with --dir, or write one with `realmsync init --file REALM_FILE`"
	if need != Declarations && selection.File == "" {
		remedy = "name a realm file with --file, or the configuration's folder with --dir"
	}
	if found, _ := filepath.Glob(filepath.Join(cmp.Or(selection.Dir, defaultDir), "*", declare.ConfigFile)); len(found) > 0 {
		remedy = "name its folder, as in --dir " + filepath.Dir(found[0])
	}
	if misnamed := filepath.Join(cmp.Or(selection.Dir, "."), "realmsync.yml"); exists(misnamed) {
		remedy = "rename " + misnamed + " to " + declare.ConfigFile
	}
	return problem.At(problem.Position{}, fmt.Sprintf("there is no %s in %s", declare.ConfigFile, where), remedy)
}

func (p *Project) openConfig(ctx context.Context, dir string) (err error) {
	if err = p.enter(ctx, dir); err == nil {
		p.Config, err = p.config(ctx, workTree)
	}
	return err
}

// enter finds the folder's repository, and with it the bounds and the base.
func (p *Project) enter(ctx context.Context, dir string) (err error) {
	// The repository is that of the folder as typed: the folder itself may be a link that leaves it.
	typed := p.Absolute(dir)
	if p.Dir, err = RealPath(dir); err != nil {
		return err
	}
	if p.Repo, err = git.Open(ctx, p.Dir); err != nil {
		return err
	}
	if p.bounds, err = newBounds(p.cwd, p.Dir, p.Repo, p.selection.Root); err != nil {
		return err
	}
	if p.Base != "" && typed != p.Dir && within(p.cwd, typed) && !within(p.cwd, p.Dir) && !p.bounds.rootHolds(p.Dir) {
		return outside(problem.Position{File: dir}, dir)
	}
	return p.resolveBase(ctx)
}

// placeRealmFile settles where the realm file lies, and the settings that the base decides.
func (p *Project) placeRealmFile(ctx context.Context) (err error) {
	if p.Config == nil {
		if p.RealmFile, err = p.namedPlace(ctx, ""); err != nil {
			return err
		}
		p.Repo = p.RealmFile.Repo
		return p.resolveBase(ctx)
	}
	trusted, err := p.trustedConfig(ctx)
	if err != nil {
		return err
	}
	p.trustComparison(ctx, trusted)
	realmName := cmp.Or(trusted.Realm, p.Config.Realm)
	switch former := p.configured(trusted.File); {
	case p.selection.File != "":
		p.RealmFile, err = p.namedPlace(ctx, realmName)
	case trusted.File != p.Config.File && !exists(former) && within(p.Repo.Root, former):
		if p.RealmFile, err = p.configuredPlace(ctx, p.Config, realmName); err == nil && p.RealmFile.Repo == p.Repo {
			p.RealmFile.movedFrom = former
		}
	default:
		p.RealmFile, err = p.configuredPlace(ctx, trusted, realmName)
	}
	return err
}

// Absolute is the inverse of Name.
func (p *Project) Absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.cwd, path)
}

// configured returns the absolute form of a path in realmsync.yaml, not yet confined.
func (p *Project) configured(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.Dir, filepath.FromSlash(path))
}

// Name gives a path as messages print it: from the current folder.
func (p *Project) Name(path string) string {
	if relative, err := filepath.Rel(p.cwd, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}
