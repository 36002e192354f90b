package render

import "realmsync/pkg/access"

// joined lists parts for a sentence. It spells out the first few, and counts the rest with the further ones.
func joined(parts []Line, further int, conjunction string) Line {
	if len(parts) > namesShown+1 {
		parts, further = parts[:namesShown], further+len(parts)-namesShown
	}
	if further > 0 {
		parts = append(parts[:len(parts):len(parts)], Say("%s more", further))
	}
	var line Line
	for i, part := range parts {
		switch {
		case i == 0:
		case i == len(parts)-1:
			line = append(line, Span{Text: " " + conjunction + " "})
		default:
			line = append(line, Span{Text: ", "})
		}
		line = append(line, part...)
	}
	return line
}

func namedList(ids []string, names access.Names, conjunction string) Line {
	shown := ids[:min(len(ids), namesShown+2)]
	parts := make([]Line, len(shown))
	for i, id := range shown {
		parts[i] = Line{Code(names.Of(id))}
	}
	return joined(parts, len(ids)-len(shown), conjunction)
}

func codeList(names []string, conjunction string) Line { return namedList(names, nil, conjunction) }

func clientsOf(ids []string, names access.Names) Line { return namedList(ids, names, "and") }

// chainOf shows a path. A long one keeps its ends.
func chainOf(ids []string, names access.Names) Line {
	if len(ids) > namesShown {
		return Say("%s → %s more → %s", chainOf(ids[:2], names), len(ids)-4, chainOf(ids[len(ids)-2:], names))
	}
	var line Line
	for i, id := range ids {
		if i > 0 {
			line = append(line, Span{Text: " → "})
		}
		line = append(line, Code(names.Of(id)))
	}
	return line
}

func rightOf(right access.Right) Line {
	if right.Scope != "" {
		return Line{Code(right.Scope)}
	}
	return Say("the audience %s", Code(right.Audience))
}

func rightsOf(shifts []access.IndirectShift) Line {
	parts := make([]Line, len(shifts))
	for i, shift := range shifts {
		parts[i] = rightOf(shift.Right)
	}
	return joined(parts, 0, "and")
}

func pronoun(count int) string {
	if count == 1 {
		return "it"
	}
	return "them"
}
