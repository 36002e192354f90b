package git

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
)

// object is what a path leads to in a commit.
type object struct {
	id, kind string
	size     int
}

// lookUp follows symbolic links as they were in that commit, so that a later link cannot redirect the past.
func (r *Repo) lookUp(ctx context.Context, commit, path string) (object, error) {
	name := r.Relative(path)
	if name == "." {
		name = ""
	}
	out, err := r.line(ctx, call{arguments: []string{"cat-file", "--batch-check", "--follow-symlinks"}, input: []byte(commit + ":" + name + "\n")})
	if err != nil {
		return object{}, err
	}
	return parseHeader(out, commit, name)
}

func parseHeader(answer, commit, name string) (object, error) {
	header, _, _ := strings.Cut(answer, "\n")
	fields := strings.Fields(header)
	if len(fields) == 3 && !strings.HasSuffix(header, " missing") {
		size, err := strconv.Atoi(fields[2])
		return object{id: fields[0], kind: fields[1], size: size}, err
	}
	if strings.HasPrefix(header, "symlink ") || strings.HasPrefix(header, "loop ") {
		return object{}, fmt.Errorf("%s in commit %s is a symbolic link that leads to no file in the repository", name, Short(commit))
	}
	return object{}, fmt.Errorf("%s in commit %s: %w", name, Short(commit), fs.ErrNotExist)
}

// Read returns a file of a commit as a checkout would write it, line ends and filters included.
// A missing file is fs.ErrNotExist.
func (r *Repo) Read(ctx context.Context, commit, path string, limit int) ([]byte, error) {
	found, err := r.lookUp(ctx, commit, path)
	switch {
	case err != nil:
		return nil, err
	case found.kind != "blob":
		return nil, fmt.Errorf("%s in commit %s is not a file", r.Relative(path), Short(commit))
	case found.size > limit:
		return nil, fmt.Errorf("%s in commit %s is larger than the limit of %d MiB", r.Relative(path), Short(commit), limit>>20)
	}
	return r.output(ctx, call{arguments: []string{"cat-file", "--filters", "--path=" + r.Relative(path), found.id}})
}

// File is a path with its whole content.
type File struct {
	Path    string
	Content []byte
}

// ReadFolder returns the wanted files at any depth below a folder of a commit, as they are stored.
// A missing folder is fs.ErrNotExist.
func (r *Repo) ReadFolder(ctx context.Context, commit, dir string, wanted func(relative string) bool) ([]File, error) {
	folder, err := r.lookUp(ctx, commit, dir)
	if err != nil {
		return nil, err
	}
	listing, err := r.run(ctx, "ls-tree", "-r", "-z", folder.id)
	if err != nil {
		return nil, err
	}
	var files []File
	var requests bytes.Buffer
	for entry := range strings.SplitSeq(listing, "\x00") {
		details, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(details)
		if len(fields) != 3 || fields[1] != "blob" || !wanted(name) {
			continue
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		files = append(files, File{Path: path})
		if fields[0] == symlinkMode {
			fields[2] = commit + ":" + r.Relative(path)
		}
		requests.WriteString(fields[2] + "\n")
	}
	if len(files) == 0 {
		return nil, nil
	}
	out, err := r.output(ctx, call{arguments: []string{"cat-file", "--batch", "--buffer", "--follow-symlinks"}, input: requests.Bytes()})
	if err != nil {
		return nil, err
	}
	for i := range files {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		found, err := parseHeader(string(header), commit, r.Relative(files[i].Path))
		if err != nil {
			return nil, err
		}
		files[i].Content, out = rest[:found.size], rest[found.size+1:]
	}
	return files, nil
}

const symlinkMode = "120000"
