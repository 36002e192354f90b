package splice

import "strings"

// Content returns the range of a scalar without its quotes or its | header.
func (s *Source) Content(scalar *Node) Span {
	switch scalar.Style {
	case SingleQuoted, DoubleQuoted:
		return Span{scalar.Start + 1, scalar.End - 1}
	case Block:
		return Span{min(lineEnd(s.Text, scalar.Start), scalar.End), scalar.End}
	}
	return scalar.Span
}

// Comments returns the range after the # of each YAML comment: those that lie outside every value.
func (s *Source) Comments() []Span {
	if s.JSON {
		return nil
	}
	var comments []Span
	done := 0
	searchUpTo := func(end int) {
		for done < end {
			i := strings.IndexByte(s.Text[done:end], '#')
			if i < 0 {
				return
			}
			if done += i + 1; done == bomLength(s.Text)+1 || strings.ContainsRune(space+`"']},[{`, rune(s.Text[done-2])) {
				comments = append(comments, Span{done, lineEnd(s.Text, done)})
				done = min(end, lineEnd(s.Text, done))
			}
		}
	}
	for i := range s.Documents {
		s.Documents[i].Walk(func(node *Node) bool {
			if node.Kind == String {
				content := s.Content(node)
				searchUpTo(content.Start)
				done = max(done, content.End)
			}
			return true
		})
	}
	searchUpTo(len(s.Text))
	return comments
}
