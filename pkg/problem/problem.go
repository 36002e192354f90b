// Package problem describes bad input: where it is, what is wrong, and how to mend it.
package problem

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Position is a place in a file. Line counts from 1; 0 means the file as a whole.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Problem is one fault in a user's input.
type Problem struct {
	Position
	Message string
	Remedy  string
}

// At returns a problem at a position.
func At(at Position, message, remedy string) *Problem {
	return &Problem{Position: at, Message: message, Remedy: remedy}
}

func (p *Problem) Error() string {
	text := p.Message
	if p.File != "" {
		text = p.String() + ": " + text
	}
	if p.Remedy != "" {
		text += "\n  fix: " + p.Remedy
	}
	return text
}

// List gathers problems, so that one run reports them all.
type List []*Problem

// Add appends a problem.
func (l *List) Add(at Position, message, remedy string) {
	*l = append(*l, At(at, message, remedy))
}

// Err returns the problems in file order as one error, or nil if there are none.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	slices.SortStableFunc(l, func(a, b *Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return l
}

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}
