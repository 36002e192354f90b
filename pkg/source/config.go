package source

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"realmsync/pkg/declare"
)

// wholeConfig reads realmsync.yaml with all its environments. Its faults come with those of the declarations.
func (p *Project) wholeConfig(ctx context.Context, commit string) (*declare.Config, error) {
	source, err := p.declaration(ctx, commit, filepath.Join(p.Dir, declare.ConfigFile))
	if err != nil {
		return nil, err
	}
	config, err := declare.ParseConfig(source)
	if err != nil && config != nil && commit == workTree {
		_, all := p.estate(ctx, commit, config)
		err = cmp.Or(all, err)
	}
	return config, err
}

// config reads realmsync.yaml for the selected environment. An environment that only one side of a pull request
// has is lent to the other: adding or removing one must not take a file, or the base's policy, out of sight.
func (p *Project) config(ctx context.Context, commit string) (*declare.Config, error) {
	config, err := p.wholeConfig(ctx, commit)
	if err != nil {
		return nil, err
	}
	name := p.selection.Env
	chosen, err := config.ForEnvironment(name)
	if err == nil || p.Base == "" {
		return chosen, err
	}
	otherSide := workTree
	if commit == workTree {
		otherSide = p.MergeBase
	}
	if other, _ := p.wholeConfig(ctx, otherSide); other != nil {
		if lent, _ := other.ForEnvironment(name); lent != nil {
			target := lent.Target
			if commit != workTree {
				target.Vars = nil // the base must not seem to allow the request's placeholders
			}
			config.Environments = maps.Collect(maps.All(config.Environments))
			config.Environments[name], config.File = target, cmp.Or(config.File, target.File)
			return config.ForEnvironment(name)
		}
	}
	return nil, err
}

// Environments returns the values of --env that cover realmsync.yaml, and with --base the base's too.
// A configuration that lists none has the one environment "".
func Environments(ctx context.Context, selection Selection) (names []string, err error) {
	p := &Project{selection: selection, Base: selection.Base}
	if p.cwd, err = RealPath("."); err != nil {
		return nil, err
	}
	if err := p.enter(ctx, selection.Folder()); err != nil {
		return nil, err
	}
	for _, commit := range slices.Compact([]string{workTree, p.MergeBase}) {
		config, err := p.wholeConfig(ctx, commit)
		if err != nil && commit == workTree {
			return nil, err
		} else if err != nil {
			continue
		}
		listed := config.EnvironmentNames()
		if len(listed) == 0 {
			listed = []string{""}
		}
		for _, name := range listed {
			// One that a request removes together with its file hides nothing.
			if chosen, _ := config.ForEnvironment(name); commit == workTree || chosen != nil && exists(p.configured(chosen.File)) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
