package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"realmsync/pkg/diff"
	"realmsync/pkg/git"
	"realmsync/pkg/plan"
	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// How much of a list of changes is spelled out. JSON has all of it.
const (
	objectsShown    = 300
	valueCharsShown = 160
)

const minute = "2006-01-02 15:04 UTC"

// wording says what a change means where it is shown.
type wording struct {
	created, deleted string // of a whole object
	gained, lost     string // of a value or a member
	differs          string // has two %s
}

var (
	forFiles = wording{differs: "%s → %s"}
	forLive  = wording{"is live, and not in git", "is in git, and not live", "live only", "in git only", "%s in git, %s live"}
)

func byObject(changes []plan.Change) [][]plan.Change {
	return runs(changes, func(a, b plan.Change) bool { return a.Ref == b.Ref })
}

// changeList groups changes by their object.
func changeList(changes []plan.Change, words wording) List {
	var list List
	groups := byObject(changes)
	for _, group := range groups[:min(len(groups), objectsShown)] {
		first := group[0]
		item := Item{Mark: Tilde, Line: Line{Code(first.Ref.String())}}
		switch first.Action {
		case diff.Create:
			if item.Mark, item.Line = Plus, followed(item.Line, " ", words.created); first.Managed && words == forLive {
				item.Line = Say("%s %s", Code(first.Ref.String()), Strong("was removed from git, and is still live"))
			}
		case diff.Delete:
			item.Mark, item.Line = Minus, followed(item.Line, " ", words.deleted)
		default:
			item.Below = updateList(group, words)
		}
		if first.Action != diff.Update {
			item.Line = at(item.Line, first.Position)
			if origin := Origin(first); origin != nil {
				item.Below = List{{Line: origin}}
			}
		}
		list = append(list, item)
	}
	if rest := len(groups) - len(list); rest > 0 {
		list = append(list, Item{Line: Say("and %s: %s lists them", Count(rest, "more object"), Code("--format json"))})
	}
	return list
}

// updateList states an origin once, under the last of the changes that share it.
func updateList(changes []plan.Change, words wording) List {
	list := make(List, len(changes))
	for i, change := range changes {
		list[i] = updateItem(change, words)
		if origin := Origin(change); origin != nil && (i+1 == len(changes) || !slices.Equal(origin, Origin(changes[i+1]))) {
			list[i].Below = List{{Line: origin}}
		}
	}
	return shortened(list)
}

func updateItem(change plan.Change, words wording) Item {
	path, last := change.Path, len(change.Path)-1
	item, value, side := Item{Mark: Plus}, change.After, words.gained
	if change.After == nil {
		item.Mark, value, side = Minus, change.Before, words.lost
	}
	switch {
	case change.Before != nil && change.After != nil:
		item = Item{Mark: Tilde, Line: Say("%s: "+words.differs, pathOf(path), valueOf(change.Before), valueOf(change.After))}
		if isMask(change.Before) && isMask(change.After) {
			item.Line = Say("%s differs", pathOf(path))
		}
	case change.Member:
		item.Line = followed(Say("%s: %s", pathOf(path[:last]), Code(path[last])), ", ", side)
	default:
		item.Line = followed(Say("%s: %s", pathOf(path), valueOf(value)), ", ", side)
	}
	item.Line = at(item.Line, change.Position)
	return item
}

func isMask(value any) bool { return fmt.Sprint(value) == realm.Mask }

func followed(line Line, separator, words string) Line {
	if words == "" {
		return line
	}
	return append(line, Span{Text: separator + words})
}

func at(line Line, position problem.Position) Line {
	if position.File == "" {
		return line
	}
	return Say("%s %s", line, Span{"(" + position.String() + ")", Faint})
}

func pathOf(path []string) Span { return Code(strings.Join(path, " › ")) }

// valueOf gives a value as JSON on one line, in which a secret is its mask.
func valueOf(value any) Span {
	text := compactJSON(value)
	if utf8.RuneCountInString(text) > valueCharsShown {
		text = fmt.Sprintf("%.*s…", valueCharsShown, text)
	}
	return Code(text)
}

// Origin names the commit or the person behind a change. It is nil if neither is known.
func Origin(change plan.Change) Line {
	switch {
	case change.Commit != nil:
		return Say("from commit %s of %s: %s", Code(git.Short(change.Commit.Hash)), change.Commit.Date.Format(minute), change.Commit.Subject)
	case change.Event != nil:
		return Say("last written by %s at %s", Code(change.Event.Actor), change.Event.Time.Format(minute))
	}
	return nil
}

var gapWords = map[realm.Reason]string{
	realm.Masked: "these are secret, and only drift --secrets compares a client's", realm.Unresolved: "a placeholder has no value, so only its literal parts were compared",
	realm.Ignored: "by ignore in realmsync.yaml",
}

// gapList puts the objects that share a place and a reason on one line, the gravest reason first.
func gapList(gaps []realm.Gap) List {
	order := []realm.Reason{realm.Failed, realm.Forbidden, realm.Unavailable, realm.Ignored, realm.Unresolved, realm.Masked}
	key := func(gap realm.Gap) string {
		return fmt.Sprint(slices.Index(order, gap.Reason), gap.Detail, "\x00", gap.Kind, gap.Path)
	}
	names, firsts := map[string][]string{}, []realm.Gap{}
	for _, gap := range gaps {
		k := key(gap)
		if names[k] == nil {
			firsts = append(firsts, gap)
		}
		names[k] = append(names[k], gap.Name)
	}
	slices.SortStableFunc(firsts, func(a, b realm.Gap) int { return strings.Compare(key(a), key(b)) })
	var list List
	for _, same := range runs(firsts, func(a, b realm.Gap) bool { return a.Reason == b.Reason && a.Detail == b.Detail }) {
		item := Item{Line: followed(Line{Strong(string(same[0].Reason))}, ": ", cmp.Or(same[0].Detail, gapWords[same[0].Reason]))}
		if plan.Incomplete(same) {
			item.Mark = Bang
		}
		for _, gap := range same {
			line := Say("%s %s", gap.Kind, codeList(names[key(gap)], "and"))
			if gap.Name == "" {
				line = Say("every %s", gap.Kind)
			}
			if len(gap.Path) > 0 {
				line = Say("%s of %s", pathOf(gap.Path), line)
			}
			item.Below = append(item.Below, Item{Line: line})
		}
		item.Below = shortened(item.Below)
		list = append(list, item)
	}
	return list
}

// section is a heading with its list, or nothing for an empty list.
func section(heading string, list List) Document {
	if len(list) == 0 {
		return nil
	}
	return Document{Heading(heading), list}
}
