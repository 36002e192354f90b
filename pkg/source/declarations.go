package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"realmsync/pkg/declare"
	"realmsync/pkg/problem"
)

// workTree stands for a commit where the files on disk are meant.
const workTree = ""

// AgentsDir is the folder of declarations, beside realmsync.yaml.
const AgentsDir = "agents"

// isDeclaration leaves out hidden files and folders, where editors keep their own.
func isDeclaration(relative string) bool {
	ending := strings.ToLower(path.Ext(relative))
	return (ending == ".yaml" || ending == ".yml") && !strings.Contains("/"+relative, "/.")
}

func (p *Project) estate(ctx context.Context, commit string, config *declare.Config) (*declare.Estate, error) {
	sources, err := p.agents(ctx, commit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return declare.Parse(config, sources)
}

func (p *Project) agents(ctx context.Context, commit string) (sources []declare.Source, err error) {
	dir := filepath.Join(p.Dir, AgentsDir)
	if commit != workTree {
		files, err := p.Repo.ReadFolder(ctx, commit, dir, isDeclaration)
		for _, file := range files {
			sources = append(sources, declare.Source{Name: p.Name(file.Path), Text: file.Content})
		}
		return sources, err
	}
	resolved, err := p.bounds.confine(dir, problem.Position{}, p.Name(dir))
	if err != nil {
		return nil, err
	}
	if !exists(resolved) {
		return nil, nil
	}
	var faults problem.List
	err = fs.WalkDir(os.DirFS(resolved), ".", func(relative string, entry fs.DirEntry, err error) error {
		file := filepath.Join(dir, filepath.FromSlash(relative))
		switch {
		case err != nil:
			return err
		case entry.IsDir() && relative != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
			return nil
		case !isDeclaration(relative):
			// Passing over what looks like a declaration would remove its agent.
			if info, err := os.Stat(file); err == nil && info.IsDir() {
				faults.Add(problem.Position{File: p.Name(file)}, "links to folders are not followed", "link each declaration, or move the folder here")
			} else if slices.Contains([]string{".json", ".txt"}, strings.ToLower(path.Ext(relative))) && isDeclaration(strings.TrimSuffix(relative, path.Ext(relative))) {
				faults.Add(problem.Position{File: p.Name(file)}, "this looks like a declaration, but its name does not end in .yaml", "rename it, or move it out of "+AgentsDir)
			}
			return nil
		}
		source := declare.Source{Name: p.Name(file)}
		if entry.Type().IsRegular() && resolved == dir {
			source.Text, err = ReadFile(file, source.Name)
		} else {
			source, err = p.declaration(ctx, workTree, file)
		}
		sources = append(sources, source)
		return err
	})
	if err != nil {
		return nil, problem.At(problem.Position{}, err.Error(), "")
	}
	return sources, faults.Err()
}

// declaration reads a file whose faults are quoted in errors.
func (p *Project) declaration(ctx context.Context, commit, file string) (source declare.Source, err error) {
	source.Name = p.Name(file)
	if commit != workTree {
		source.Text, err = p.Repo.Read(ctx, commit, file, maxFileBytes)
		return source, err
	}
	resolved, err := p.bounds.confine(file, problem.Position{}, source.Name)
	if err != nil {
		return source, err
	}
	if resolved != file && p.Repo != nil && !p.Repo.Tracks(ctx, resolved) {
		// A checkout in CI may hold credentials that git does not know.
		return source, problem.At(problem.Position{File: source.Name}, "this is a link to a file that the repository does not track", "`git add` the file that it leads to, or put a copy in its place")
	}
	source.Text, err = ReadFile(resolved, source.Name)
	return source, err
}

// DeclarationPaths returns realmsync.yaml and the folder of declarations.
func (p *Project) DeclarationPaths() []string {
	return []string{filepath.Join(p.Dir, declare.ConfigFile), filepath.Join(p.Dir, AgentsDir)}
}
