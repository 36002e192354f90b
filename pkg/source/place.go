package source

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"realmsync/pkg/declare"
	"realmsync/pkg/git"
	"realmsync/pkg/problem"
	"realmsync/pkg/realmfile"
)

// Place is where a file lies, on disk and in git.
type Place struct {
	Name  string    // for messages
	Path  string    // absolute, with symbolic links resolved
	Repo  *git.Repo // that holds Path, or nil
	Named bool      // by --file, so that the disk counts and not the last commit

	written   string // absolute, with the links still in it
	movedFrom string // where the base has a file that a pull request moves
	realmName string
	setting   problem.Position
}

// Locate confines a path that realmsync.yaml gives at a position, and finds its repository.
func (p *Project) Locate(ctx context.Context, path string, setting problem.Position) (*Place, error) {
	written := p.configured(path)
	resolved, err := p.bounds.confine(written, setting, path)
	if err != nil {
		return nil, err
	}
	place := &Place{Name: p.Name(written), Path: resolved, written: written, setting: setting}
	place.Repo, err = p.repoOf(ctx, resolved)
	return place, err
}

// repoOf returns the project's own Repo for its own files, so that repositories compare with ==.
func (p *Project) repoOf(ctx context.Context, path string) (*git.Repo, error) {
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		switch {
		case p.Repo != nil && dir == p.Repo.Root:
			return p.Repo, nil
		case p.RealmFile != nil && p.RealmFile.Repo != nil && dir == p.RealmFile.Repo.Root:
			return p.RealmFile.Repo, nil
		case exists(filepath.Join(dir, ".git")):
			return git.Open(ctx, dir)
		case dir == filepath.Dir(dir):
			return nil, nil
		}
	}
}

func (p *Project) configuredPlace(ctx context.Context, config *declare.Config, realmName string) (*Place, error) {
	place, err := p.Locate(ctx, config.File, config.Position("file"))
	if err == nil {
		place.realmName = cmp.Or(p.selection.Realm, realmName)
	}
	return place, err
}

func (p *Project) namedPlace(ctx context.Context, realmName string) (place *Place, err error) {
	name := p.selection.File
	place = &Place{Name: name, Named: true, written: p.Absolute(name), realmName: cmp.Or(p.selection.Realm, realmName)}
	if place.Path, _ = RealPath(name); place.Path == "" {
		// A pipe such as /dev/stdin has no path of its own.
		place.Path = place.written
		return place, nil
	}
	if p.Base != "" && p.Repo != nil && within(p.Repo.Root, place.written) {
		if _, err := p.bounds.confine(place.written, problem.Position{}, name); err != nil {
			return nil, err
		}
	}
	if place.Repo, err = p.repoOf(ctx, place.Path); err != nil && p.Config == nil && p.Base == "" {
		// Without git, or in a checkout that git distrusts, the file alone is enough.
		return place, ctx.Err()
	}
	return place, err
}

// Text returns the file as it lies on disk.
func (f *Place) Text() ([]byte, error) {
	text, err := ReadFile(f.Path, f.Name)
	if errors.Is(err, fs.ErrNotExist) && !f.Named {
		return nil, problem.At(f.setting, f.Name+" does not exist", "paths are relative to "+declare.ConfigFile+": mend the path, or create the file")
	}
	return text, err
}

// TextAt returns the file in a commit of its Repo. A missing one is fs.ErrNotExist.
func (f *Place) TextAt(ctx context.Context, commit string) ([]byte, error) {
	if f.movedFrom != "" {
		return f.Repo.Read(ctx, commit, f.movedFrom, maxFileBytes)
	}
	if within(f.Repo.Root, f.written) && !f.Named {
		return f.Repo.Read(ctx, commit, f.written, maxFileBytes)
	}
	return f.Repo.Read(ctx, commit, f.Path, maxFileBytes)
}

// Parse reads the project's realm out of some version of the file.
func (f *Place) Parse(text []byte) (*realmfile.File, error) {
	return realmfile.Parse(f.Name, text, f.realmName)
}

// OnDisk returns the realm file as it lies on disk.
func (f *Place) OnDisk() (*realmfile.File, error) {
	text, err := f.Text()
	if err != nil {
		return nil, err
	}
	return f.Parse(text)
}

// At returns the realm file in a commit of its Repo. A missing one is fs.ErrNotExist.
func (f *Place) At(ctx context.Context, commit string) (*realmfile.File, error) {
	text, err := f.TextAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	return f.Parse(text)
}

// History returns the first-parent commits that touch the file, from a commit back.
func (f *Place) History(ctx context.Context, revision string, limit int) ([]git.Commit, error) {
	return f.Repo.Log(ctx, revision, limit, f.Path)
}
