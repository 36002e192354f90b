package realmfile

import (
	"sort"
	"strconv"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
	"realmsync/pkg/splice"
)

// Position returns the line of the value at a path, or of the nearest enclosing value that the file has.
func (f *File) Position(path realm.Path) problem.Position {
	node := f.place.node
	for _, step := range path {
		child := f.child(node.Resolved(), step)
		if child == nil {
			break
		}
		node = child
	}
	return f.positionOf(node.Entry)
}

func (f *File) child(node *splice.Node, step string) *splice.Node {
	const scanned = 64 // a larger object gets an index
	switch {
	case node.Kind == splice.List:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Children) {
			return &node.Children[i]
		}
		return nil
	case len(node.Children) <= scanned:
		return node.Get(step)
	}
	index, ok := f.members.Load(node)
	if !ok {
		index, _ = f.members.LoadOrStore(node, node.Members())
	}
	return index.(map[string]*splice.Node)[step]
}

// positionOf returns the line of an offset in the text that holds the realm.
func (f *File) positionOf(offset int) problem.Position {
	return positionAt(f.Name, f.lines(), f.place.embedded.Offset(offset))
}

func positionAt(name string, lineStarts []int, offset int) problem.Position {
	return problem.Position{File: name, Line: sort.SearchInts(lineStarts, offset+1)}
}

func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
	}
	return starts
}
