package declare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"realmsync/pkg/problem"
)

// text reads a scalar as it was typed, so that 26.10 is not 26.1. It returns "" for one that breaks its rule.
func (r *reader) text(node *yaml.Node, valid rule) string {
	scalar := resolved(node)
	if scalar.Kind != yaml.ScalarNode {
		r.notScalar(node)
		return ""
	}
	text := strings.TrimSpace(scalar.Value)
	if isNull(scalar) {
		text = ""
	}
	if fault, remedy := valid(text); fault != "" {
		r.fault(node, r.key()+": "+fault, remedy)
		return ""
	}
	return text
}

func (r *reader) notScalar(node *yaml.Node) {
	if pair := resolved(node); pair.Kind == yaml.MappingNode && len(pair.Content) == 2 && pair.Content[1].Kind == yaml.ScalarNode {
		left, right := pair.Content[0].Value, pair.Content[1].Value
		r.fault(node, fmt.Sprintf("%s: YAML reads %q as a key and its value", r.key(), left+": "+right),
			fmt.Sprintf("write %q, with no space after the colon", left+":"+right))
		return
	}
	r.fault(node, r.key()+" must be plain text here, not a list or a mapping", "put quotes around text that starts with [ or {")
}

// texts reads a list as a sorted set.
func (r *reader) texts(node *yaml.Node, valid rule) []string {
	listKey := placeKey(r.path)
	listLine := r.lines[listKey]
	texts := []string{}
	for _, item := range items(node) {
		if text := r.text(item, valid); text != "" {
			texts = append(texts, text)
			if item.Line != listLine {
				r.lines[listKey+"\n"+text] = item.Line
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// table reads a mapping from names to texts.
func (r *reader) table(node *yaml.Node, validKey, validValue rule) map[string]string {
	table := map[string]string{}
	r.pairs(node, func(key, value *yaml.Node) {
		if name := r.text(key, validKey); name != "" {
			table[name] = r.text(value, validValue)
		}
	})
	return table
}

func (r *reader) flag(node *yaml.Node) bool {
	isTrue := false
	r.text(node, func(text string) (string, string) {
		switch strings.ToLower(text) {
		case "true", "yes", "on":
			isTrue = true
		case "false", "no", "off":
		default:
			return fmt.Sprintf("%q is neither true nor false", text), "write true or false"
		}
		return "", ""
	})
	return isTrue
}

const maxSeconds = 1<<31 - 1 // Keycloak reads a lifespan into a Java int

// seconds reads a number of seconds, or a duration such as 15m.
func (r *reader) seconds(node *yaml.Node) int {
	seconds := 0
	r.text(node, func(text string) (string, string) {
		spelled := text
		if _, err := strconv.Atoi(text); err == nil {
			spelled += "s"
		}
		duration, err := time.ParseDuration(spelled)
		if err != nil || duration < time.Second || duration%time.Second != 0 || duration.Seconds() > maxSeconds {
			return fmt.Sprintf("%q is not a lifespan", text), "write whole seconds, such as 900, or a duration, such as 15m or 1h30m"
		}
		seconds = int(duration.Seconds())
		return "", ""
	})
	return seconds
}

func (r *reader) date(node *yaml.Node) time.Time {
	var date time.Time
	r.text(node, func(text string) (string, string) {
		var err error
		if date, err = time.Parse(time.DateOnly, text); err != nil {
			return fmt.Sprintf("%q is not a date", text), "write it as year-month-day, such as 2027-03-31"
		}
		return "", ""
	})
	return date
}

func oneOf(choices ...string) rule {
	return func(text string) (string, string) {
		if slices.Contains(choices, text) {
			return "", ""
		}
		return fmt.Sprintf("unknown value %q", text), problem.Suggest(text, choices, "use one of "+strings.Join(choices, ", "))
	}
}
