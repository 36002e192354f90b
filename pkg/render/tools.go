package render

import (
	"strings"

	"realmsync/pkg/access"
	"realmsync/pkg/gateway"
)

// Tools shows which of each resource's tools an agent is offered, and why.
func Tools(offers []gateway.Offer, names access.Names) Document {
	var document Document
	for _, offer := range offers {
		title := offer.Resource + ": the tools of " + names.Of(offer.Client)
		if offer.User != "" {
			title += ", for " + offer.User
		}
		document = append(document, Heading(title))
		if len(offer.Tools) == 0 {
			document = append(document, Say("None: %s.", offer.Why))
			continue
		}
		table := Table{Header: []string{"Tool", "Kong", "Why", "mesh7"}}
		for _, tool := range offer.Tools {
			style := map[gateway.Verdict]Style{gateway.Offered: Added, gateway.Refused: Removed, gateway.Unknown: Caution}[tool.Verdict]
			table.Rows = append(table.Rows, []Line{{toolName(tool.Name)}, {{string(tool.Verdict), style}}, Say("%s", tool.Why), meshVerdict(tool)})
		}
		document = append(document, table)
	}
	return append(document, Line{{"Read from the gateways' configuration; no gateway was asked.", Faint}})
}

func toolName(name string) Span {
	if name == gateway.Unlisted {
		return Span{Text: "any unlisted tool"}
	}
	return Code(name)
}

func meshVerdict(tool gateway.ToolVerdict) Line {
	switch {
	case tool.Verdict == gateway.Refused:
		return nil
	case len(tool.Mesh) > 1:
		return Say("%s, by its arguments", strings.Join(tool.Mesh, " or "))
	}
	return Say("%s", strings.Join(tool.Mesh, ""))
}

// ToolShifts says which tools a change gives and takes.
func ToolShifts(shifts []gateway.Shift, names access.Names) Document {
	var list List
	add := func(way direction, shift gateway.Shift, tools []string) {
		var named Line
		for i, tool := range tools {
			if i > 0 {
				named = append(named, Span{Text: ", "})
			}
			named = append(named, toolName(tool))
		}
		if len(tools) > 0 {
			list = append(list, Item{Mark: way.mark, Line: Say("%s %s %s at %s", Code(names.Of(shift.Client)), way.verb, named, Code(shift.Resource))})
		}
	}
	for _, shift := range shifts {
		add(gain, shift, shift.Gained)
	}
	for _, shift := range shifts {
		add(loss, shift, shift.Lost)
	}
	if len(list) == 0 {
		return nil
	}
	if len(list) > accessItemsShown {
		list = append(list[:accessItemsShown], Item{Line: Say("and %s", Count(len(list)-accessItemsShown, "more change"))})
	}
	return Document{Heading("Tools"), list}
}
