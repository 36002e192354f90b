package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"

	"realmsync/pkg/declare"
	"realmsync/pkg/problem"
)

// With --base, the work tree is a pull request. What could hide its own change is taken from the base.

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

// trustedConfig returns the configuration that decides file and realm: the merge base's, where it has one.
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

// trustComparison takes ignore and vars from the base's tip, whose file the live realm is compared with.
func (p *Project) trustComparison(ctx context.Context, trusted *declare.Config) {
	if p.BaseTip != p.MergeBase {
		if tip, err := p.config(ctx, p.BaseTip); err == nil {
			trusted = tip
		}
	}
	p.Ignore, p.Vars = trusted.Ignore, map[string]string{}
	maps.Copy(p.Vars, p.Config.Vars)
	maps.Copy(p.Vars, trusted.Vars)
}

// BasePolicy returns the declarations whose policy a pull request cannot loosen, or nil without --base.
// They are the tip's: a branch from before a rule existed is still merged into a realm that has it.
func (p *Project) BasePolicy(ctx context.Context, before *Snapshot) *declare.Estate {
	if p.Base == "" || p.Config == nil {
		return nil
	}
	if p.BaseTip != p.MergeBase {
		if tip := p.pastDeclarations(ctx, p.BaseTip); tip.Estate != nil {
			return tip.Estate
		}
	}
	return before.Estate
}
