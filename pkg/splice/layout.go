package splice

import "strings"

// layout is how a text is set out. Each habit is that of the majority. New text adds only to that majority,
// so the layout, and with it the result, does not depend on the order in which things were added.
type layout struct {
	unit               string // one level of indentation in brackets
	colon, comma       string // the comma between entries on one line
	listPad, objectPad string // inside brackets on one line
	emptyList          string
	emptyObject        string
	inlineScalars      bool // a list of scalars takes one line
	hugged             bool // [ { … }, { … } ], as Keycloak exports

	memberIndent, listIndent int // in YAML blocks, from the column of the key above
	dash                     string
	keyStyle, textStyle      Style // for what needs no quotes
	quoteStyle               Style // for what does
}

// tally counts votes. Of equals, the one that got there first wins.
type tally[T comparable] struct {
	counts map[T]int
	best   T
}

func (t *tally[T]) add(vote T) {
	if t.counts == nil {
		t.counts, t.best = map[T]int{}, vote
	}
	if t.counts[vote]++; vote != t.best && t.counts[vote] > t.counts[t.best] {
		t.best = vote
	}
}

func (t *tally[T]) winner(fallback T) T {
	if t.counts == nil {
		return fallback
	}
	return t.best
}

// poll gathers the votes for a layout.
type poll struct {
	*Source
	unit, colon, comma, listPad, objectPad, emptyList, emptyObject, dash tally[string]
	inlineScalars, hugged                                                tally[bool]
	memberIndent, listIndent                                             tally[int]
	keyStyle, textStyle, quoteStyle                                      tally[Style]
}

func surveyLayout(source *Source, top *Node) layout {
	p := poll{Source: source}
	top.Walk(func(node *Node) bool {
		p.collection(node)
		for i := range node.Children {
			p.entry(node, &node.Children[i])
		}
		return true
	})
	l := layout{
		unit: p.unit.winner("  "), colon: p.colon.winner(": "), hugged: p.hugged.winner(false), inlineScalars: p.inlineScalars.winner(false),
		listPad: p.listPad.winner(""), memberIndent: p.memberIndent.winner(max(2, p.listIndent.winner(2))), dash: p.dash.winner("- "),
		keyStyle: p.keyStyle.winner(Plain), textStyle: p.textStyle.winner(Plain), quoteStyle: p.quoteStyle.winner(DoubleQuoted),
	}
	l.objectPad, l.listIndent = p.objectPad.winner(l.listPad), p.listIndent.winner(l.memberIndent)
	if l.comma = p.comma.winner(", "); l.colon == ":" {
		l.comma = p.comma.winner(",")
	}
	if l.emptyList, l.emptyObject = "[]", "{}"; l.hugged && l.listPad != "" {
		l.emptyList, l.emptyObject = "[ ]", "{ }"
	}
	l.emptyList, l.emptyObject = p.emptyList.winner(l.emptyList), p.emptyObject.winner(l.emptyObject)
	if l.textStyle != Plain {
		l.quoteStyle = l.textStyle
	}
	return l
}

// collection counts the habits that show inside brackets.
func (p *poll) collection(node *Node) {
	if node.Style != Flow {
		return
	}
	pad, empty := &p.objectPad, &p.emptyObject
	if node.Kind == List {
		pad, empty = &p.listPad, &p.emptyList
	}
	if len(node.Children) == 0 {
		if spelled := p.Text[node.Start:node.End]; len(spelled) <= len("[ ]") && !strings.Contains(spelled, "\n") {
			empty.add(spelled)
		}
		return
	}
	first := &node.Children[0]
	if opensLine(p.Text, node) {
		if unit, ok := strings.CutPrefix(indentation(p.Text, first.Entry), indentation(p.Text, node.Start)); ok {
			p.unit.add(unit)
		}
	} else if lead := p.Text[node.Start+1 : first.Entry]; lead == "" || lead == " " {
		pad.add(lead)
	}
	if node.Kind == List && first.Kind == Object && len(first.Children) > 0 && opensLine(p.Text, first) {
		p.hugged.add(!opensLine(p.Text, node))
	}
	if len(node.Children) > 1 {
		if between := p.Text[first.End:node.Children[1].Entry]; between == "," || between == ", " {
			p.comma.add(between)
		}
	}
}

// entry counts the habits that show in one member or item.
func (p *poll) entry(parent, node *Node) {
	if parent.Kind == Object && node.Kind == List && len(node.Children) > 0 && !node.Children[0].isCollection() &&
		(parent.Style == Block || startsLine(p.Text, node.Entry)) {
		p.inlineScalars.add(node.Style == Flow && !opensLine(p.Text, node))
	}
	if p.JSON {
		if parent.Kind == Object {
			if colon := p.Text[backOverSpace(p.Text, node.colon-1):node.Start]; colon == ":" || colon == ": " || colon == " : " {
				p.colon.add(colon)
			}
		}
		return
	}
	if parent.Kind == Object && isPlainSafe(node.Key) {
		p.keyStyle.add(map[byte]Style{'"': DoubleQuoted, '\'': SingleQuoted}[p.Text[node.Entry]])
	}
	switch {
	case node.Kind == String && node.Style != Block && isPlainSafe(node.Text):
		p.textStyle.add(node.Style)
	case node.Kind == String && (node.Style == SingleQuoted || node.Style == DoubleQuoted) && !needsEscapes(node.Text):
		p.quoteStyle.add(node.Style)
	case parent.Style != Block || node.Style != Block || !node.isCollection():
	case parent.Kind == List:
		if dash := p.Text[node.Entry:node.Start]; strings.TrimRight(dash, " ") == "-" {
			p.dash.add(dash)
		}
	case node.Kind == List:
		p.listIndent.add(max(0, column(p.Text, node.Start)-column(p.Text, node.Entry)))
	default:
		p.memberIndent.add(max(1, column(p.Text, node.Start)-column(p.Text, node.Entry)))
	}
}
