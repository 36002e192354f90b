package audit

import (
	"encoding/json"
	"slices"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
)

// Drift is how the server differs from the file.
type Drift struct {
	diff.Result
	Causes []string // for each change, or none
}

func differences(drift Drift) []Difference {
	var rows []Difference
	for i, c := range drift.Changes {
		path, personal := publicPath(c.Ref, c.Path)
		whole := c.Member || c.Action != diff.Update || c.Kind == realm.KindOrganization && slices.Contains(path, "members")
		row := Difference{Status: string(c.Status), Object: c.Ref, Path: path, File: valueText(c.Before, whole, personal), Live: valueText(c.After, whole, personal)}
		if i < len(drift.Causes) {
			row.Cause = drift.Causes[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func valueText(value any, whole, personal bool) string {
	switch {
	case value == nil:
		return "(absent)"
	case personal:
		return "(personal, withheld)"
	case whole:
		return "(present)"
	case realm.Text(value) != "":
		return realm.Text(value)
	}
	// An open-ended value of the model always encodes, and a secret in it as its mask.
	text, _ := json.Marshal(value)
	return string(text)
}
