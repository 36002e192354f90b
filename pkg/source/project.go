// Package source loads a project's files, from the work tree or from a commit, as one snapshot.
//
// What a repository holds is untrusted: every path that comes from it is confined before it is read.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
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
	Ignore    []string // with --base, the base's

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

// Environments returns the names of the environments in realmsync.yaml.
func Environments(ctx context.Context, selection Selection) ([]string, error) {
	p := &Project{selection: selection, Base: selection.Base}
	var err error
	if p.cwd, err = RealPath("."); err != nil {
		return nil, err
	}
	if err := p.enter(ctx, selection.Folder()); err != nil {
		return nil, err
	}
	source, err := p.declaration(ctx, workTree, filepath.Join(p.Dir, declare.ConfigFile))
	if err != nil {
		return nil, err
	}
	config, err := declare.ParseConfig(source)
	if err != nil {
		return nil, err
	}
	return config.EnvironmentNames(), nil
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

// enter finds the folder's repository, and with it the bounds.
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
	return nil
}

// config reads realmsync.yaml for the selected environment. Its faults come with those of the declarations.
func (p *Project) config(ctx context.Context, commit string) (*declare.Config, error) {
	source, err := p.declaration(ctx, commit, filepath.Join(p.Dir, declare.ConfigFile))
	if err != nil {
		return nil, err
	}
	config, err := declare.ParseConfig(source)
	if err != nil && config != nil && commit == workTree {
		_, all := p.estate(ctx, commit, config)
		err = cmp.Or(all, err)
	}
	if err != nil {
		return nil, err
	}
	return config.ForEnvironment(p.selection.Env)
}

// placeRealmFile settles the base, and with it where the realm file lies.
func (p *Project) placeRealmFile(ctx context.Context) (err error) {
	if p.Config == nil {
		if p.RealmFile, err = p.namedPlace(ctx, ""); err != nil {
			return err
		}
		p.Repo = p.RealmFile.Repo
		return p.resolveBase(ctx)
	}
	if err := p.resolveBase(ctx); err != nil {
		return err
	}
	trusted, err := p.trustedConfig(ctx)
	if err != nil {
		return err
	}
	p.Ignore = trusted.Ignore
	realmName := cmp.Or(trusted.Realm, p.Config.Realm)
	if p.selection.File != "" {
		p.RealmFile, err = p.namedPlace(ctx, realmName)
	} else {
		p.RealmFile, err = p.configuredPlace(ctx, trusted, realmName)
	}
	return err
}

func (p *Project) resolveBase(ctx context.Context) (err error) {
	if p.Base == "" {
		return nil
	}
	if p.Repo == nil || p.Repo.Head == "" {
		return errors.New("--base needs a git repository with a commit")
	}
	const fetch = "fetch it with full history (`git fetch --unshallow`; in CI, fetch-depth: 0 or GIT_DEPTH: 0)"
	if p.BaseTip, err = p.Repo.Resolve(ctx, p.Base); err == nil && p.BaseTip == "" {
		err = problem.At(problem.Position{}, fmt.Sprintf("--base %q names no commit in this repository", p.Base), "check the name, or "+fetch)
	}
	if err != nil {
		return err
	}
	if p.MergeBase, err = p.Repo.MergeBase(ctx, p.BaseTip, p.Repo.Head); err == nil && p.MergeBase == "" {
		err = problem.At(problem.Position{}, fmt.Sprintf("HEAD and %q have no merge base", p.Base), fetch)
	}
	return err
}

// trustedConfig returns the configuration that decides file, realm and ignore: the base's, where it has one.
func (p *Project) trustedConfig(ctx context.Context) (*declare.Config, error) {
	if p.Base == "" {
		return p.Config, nil
	}
	base, err := p.config(ctx, p.MergeBase)
	if err == nil {
		return base, nil
	}
	if errors.Is(err, fs.ErrNotExist) && p.selection.Dir == "" {
		// A second configuration in the other default folder would take the place of the reviewed one.
		for _, dir := range []string{".", defaultDir} {
			if _, err := p.Repo.Read(ctx, p.MergeBase, p.Absolute(filepath.Join(dir, declare.ConfigFile)), maxFileBytes); err == nil {
				return nil, problem.At(problem.Position{File: p.Name(filepath.Join(p.Dir, declare.ConfigFile))},
					fmt.Sprintf("the base keeps its configuration in %q, not here", dir), "name the folder to plan with --dir")
			}
		}
	}
	return p.Config, ctx.Err()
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
