package render

import (
	"fmt"
	"strings"

	"realmsync/pkg/check"
)

// The escapes of GitHub's workflow commands. Line ends never get this far: Visible has spelled them out.
var (
	commandData     = strings.NewReplacer("%", "%25")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// Annotations gives findings as GitHub workflow commands, which show beside the lines of a pull request.
// GitHub shows only a few of each level, so only what blocks is an error, and what is excused is left out.
func Annotations(findings []check.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		if f.Excuse != nil {
			continue
		}
		level, place := "notice", ""
		if f.Blocking {
			level = "error"
		} else if f.Severity != check.Note && !f.Existing {
			level = "warning"
		}
		if f.File != "" {
			place = fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(Visible(f.File)), max(1, f.Line))
		}
		fmt.Fprintf(&out, "::%s %stitle=%s::%s\n", level, place, f.Code, commandData.Replace(findingText(f)))
	}
	return out.String() + FindingsSummary(findings).String() + "\n"
}
