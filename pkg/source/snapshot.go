package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"sync"

	"golang.org/x/sync/errgroup"

	"realmsync/pkg/declare"
	"realmsync/pkg/gateway"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/realmfile"
)

// Snapshot is a project's files at one moment.
type Snapshot struct {
	Estate     *declare.Estate         // nil without a configuration
	File       *realmfile.File         // nil if a commit has none
	SecretKeys map[string]realm.Secret // nil unless `secrets` names a manifest
	Gateways   []gateway.Gateway
	Commit     string // that File comes from; "" for the work tree
	Unreadable error  // why a commit that has the file gives no File
}

// Working loads the work tree.
func (p *Project) Working(ctx context.Context) (*Snapshot, error) {
	return p.working(ctx, p.RealmFile.OnDisk)
}

// Declarations loads the work tree but for the realm file.
func (p *Project) Declarations(ctx context.Context) (*Snapshot, error) {
	return p.working(ctx, func() (*realmfile.File, error) { return nil, nil })
}

func (p *Project) working(ctx context.Context, onDisk func() (*realmfile.File, error)) (*Snapshot, error) {
	s := &Snapshot{}
	var group errgroup.Group
	group.Go(func() (err error) {
		s.File, err = onDisk()
		return err
	})
	var err error
	if p.Config != nil {
		err = p.loadDeclarations(ctx, s, workTree, p.Config)
	}
	return s, errors.Join(err, group.Wait())
}

// Committed loads the declarations of a commit. Unlike At, it takes their faults for errors.
func (p *Project) Committed(ctx context.Context, commit string) (*Snapshot, error) {
	s := &Snapshot{Commit: commit}
	config, err := p.config(ctx, commit)
	if err != nil {
		return nil, err
	}
	if config.File != p.Config.File || config.Realm != p.Config.Realm || config.Delivery != p.Config.Delivery {
		return nil, problem.At(problem.Position{}, declare.ConfigFile+" names another file, realm or delivery on the target branch", "check out the target's tip, and run again")
	}
	return s, p.loadDeclarations(ctx, s, commit, config)
}

// Sides loads the work tree and Before at once.
func (p *Project) Sides(ctx context.Context) (before, working *Snapshot, err error) {
	onDisk := sync.OnceValues(p.RealmFile.OnDisk)
	var group errgroup.Group
	group.Go(func() (err error) {
		before, err = p.Before(ctx, func() *realmfile.File { file, _ := onDisk(); return file })
		return err
	})
	working, err = p.working(ctx, onDisk)
	err = cmp.Or(err, group.Wait())
	return before, working, err
}

// Before loads what a change is measured from: the merge base, or without --base HEAD.
// A realm file in another repository is read at its own HEAD. known spares parsing the same text again.
func (p *Project) Before(ctx context.Context, known func() *realmfile.File) (*Snapshot, error) {
	return p.At(ctx, p.BeforeCommit(), known)
}

// BeforeCommit returns the commit of Before, or "" if there is none.
func (p *Project) BeforeCommit() string {
	if p.MergeBase == "" && p.Repo != nil {
		return p.Repo.Head
	}
	return p.MergeBase
}

// At loads a commit of the project's repository. The past cannot be mended, so its faults are no errors:
// what does not parse is left out. known may be nil.
func (p *Project) At(ctx context.Context, commit string, known func() *realmfile.File) (*Snapshot, error) {
	past := &Snapshot{}
	var group errgroup.Group
	group.Go(func() error { return p.loadPastFile(ctx, past, commit, known) })
	s := p.pastDeclarations(ctx, commit)
	err := cmp.Or(group.Wait(), ctx.Err())
	s.File, s.Commit, s.Unreadable = past.File, past.Commit, past.Unreadable
	return s, err
}

func (p *Project) pastDeclarations(ctx context.Context, commit string) *Snapshot {
	s := &Snapshot{}
	if p.Config != nil && commit != "" {
		if config, err := p.config(ctx, commit); err == nil && p.loadDeclarations(ctx, s, commit, config) != nil && s.Estate == nil {
			s.Estate = &declare.Estate{Config: config}
		}
	}
	return s
}

func (p *Project) loadPastFile(ctx context.Context, s *Snapshot, commit string, known func() *realmfile.File) error {
	text, from, err := p.TextAt(ctx, p.RealmFile, commit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	s.Commit = from
	if known != nil {
		if file := known(); file != nil && bytes.Equal(file.Bytes(), text) {
			s.File = file
			return nil
		}
	}
	s.File, s.Unreadable = p.RealmFile.Parse(text)
	return nil
}

// TextAt reads a file as of a commit of the project's repository, and names the commit that it came from.
func (p *Project) TextAt(ctx context.Context, place *Place, commit string) ([]byte, string, error) {
	if place.Repo != p.Repo {
		// A file that has since become a link into another repository still has its past here.
		if commit != "" && within(p.Repo.Root, place.written) {
			if text, err := p.Repo.Read(ctx, commit, place.written, maxFileBytes); err == nil {
				return text, commit, nil
			}
		}
		if commit = ""; place.Repo != nil {
			commit = place.Repo.Head
		}
	}
	if commit == "" {
		return nil, "", fs.ErrNotExist
	}
	text, err := place.TextAt(ctx, commit)
	return text, commit, err
}

func (p *Project) loadDeclarations(ctx context.Context, s *Snapshot, commit string, config *declare.Config) (err error) {
	if s.Estate, err = p.estate(ctx, commit, config); err != nil {
		return err
	}
	s.Gateways, err = gateway.Load(s.Estate, func(path string) (declare.Source, error) {
		return p.configuredFile(ctx, commit, path, config.Position("resources"))
	})
	if err != nil || config.Secrets == "" {
		return err
	}
	manifest, err := p.configuredFile(ctx, commit, config.Secrets, config.Position("secrets"))
	if err == nil {
		s.SecretKeys, err = realmfile.ReadSecrets(manifest.Name, manifest.Text)
	}
	return err
}

// configuredFile reads a file that realmsync.yaml names.
func (p *Project) configuredFile(ctx context.Context, commit, path string, setting problem.Position) (file declare.Source, err error) {
	place, err := p.Locate(ctx, path, setting)
	if err != nil {
		return file, err
	}
	if file.Name = place.Name; commit == workTree {
		file.Text, err = place.Text()
	} else {
		file.Text, _, err = p.TextAt(ctx, place, commit)
	}
	return file, err
}

// Deployed returns the realm file that live should match, and the commit that its history starts from:
// the tip of --base, or HEAD. A file that --file names, or that was never committed, is read from disk.
// A known file with the same text is not parsed again.
func (p *Project) Deployed(ctx context.Context, known ...*realmfile.File) (file *realmfile.File, commit string, err error) {
	place := p.RealmFile
	if place.Repo != nil {
		commit = place.Repo.Head
	}
	fromBase := p.Base != "" && place.Repo == p.Repo
	if fromBase {
		commit = p.BaseTip
	}
	var text []byte
	if commit != "" && (fromBase || !place.Named) {
		if text, err = place.TextAt(ctx, commit); errors.Is(err, fs.ErrNotExist) {
			commit = ""
		}
	}
	if commit == "" || !fromBase && place.Named {
		text, err = place.Text()
	}
	if err != nil {
		return nil, "", err
	}
	for _, file := range known {
		if file != nil && bytes.Equal(file.Bytes(), text) {
			return file, commit, nil
		}
	}
	file, err = place.Parse(text)
	return file, commit, err
}
