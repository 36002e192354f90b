package adopt

import (
	"fmt"
	"strings"

	"realmsync/pkg/splice"
)

// Text returns realmsync.yaml. What is not known stands in it as a comment.
func (s Settings) Text() []byte {
	var text strings.Builder
	set := func(key, value, comment string) {
		line := key + ": " + strings.TrimSuffix(splice.FormatYAML(value), "\n")
		if comment != "" {
			line += " # " + comment
		}
		text.WriteString(line + "\n")
	}
	text.WriteString("version: 1\n")
	set("id", s.ID, "marks the objects that this folder owns")
	if s.Realm != "" {
		set("realm", s.Realm, "")
	}
	if s.Keycloak.Value != "" {
		set("keycloak", s.Keycloak.Value, "the server's version")
	} else {
		text.WriteString("# keycloak: \"26.7\" # the server's version: state it before you add an agent\n")
	}
	set("file", s.File, "")
	set("placeholders", s.Placeholders.Value, "who fills them: keycloak, flux, keycloak-behind-flux or config-cli")
	if s.Delivery != "" {
		text.WriteString("delivery:\n")
		set("  mode", s.Delivery, "")
		if s.Workload != "" {
			set("  workload", s.Workload, "")
		} else {
			text.WriteString("  # workload: deployment.yaml # apply then updates a checksum there, so that it rolls\n")
		}
	}
	if len(s.Variables) > 0 {
		text.WriteString("# Values for comparing with the server. They are never written to the realm file.\n# vars:\n")
		for _, name := range s.Variables {
			fmt.Fprintf(&text, "#   %s: \"\"\n", strings.TrimSuffix(splice.FormatYAML(name), "\n"))
		}
	}
	return []byte(text.String())
}
