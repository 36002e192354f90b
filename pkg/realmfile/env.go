package realmfile

import (
	"regexp"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/yamltext"
)

const (
	envComments = `(?:\s*#[^\n]*)*\s*`
	envName     = `(?:export[ \t]+)?([\w.-]+)[ \t]*=`
	envValue    = `(?:[ \t]*"((?s:[^"\\]|\\.)*)"|[ \t]*'([^']*)'|([ \t]*[^\s"'][^\n]*?)??)(?:[ \t]+#[^\n]*)?[ \t]*(?:\n|$)`
)

func isEnvFile(text string) bool {
	return regexp.MustCompile(`^\x{FEFF}?` + envComments + `(?:$|` + envName + `)`).MatchString(text)
}

// ReadEnv reads lines of NAME=value, with or without export, quotes and comments.
// Unlike the dotenv libraries it expands no $NAME, which would garble a secret, and its errors quote no line.
func ReadEnv(name string, data []byte) (map[string]string, error) {
	if err := yamltext.CheckSize(name, len(data)); err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
	comments, assignment := regexp.MustCompile(`^`+envComments), regexp.MustCompile(`^`+envName+envValue)
	unescape := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`, `\n`, "\n")
	values := map[string]string{}
	for rest := text; ; {
		if rest = rest[len(comments.FindString(rest)):]; rest == "" {
			return values, nil
		}
		parts := assignment.FindStringSubmatch(rest)
		if parts == nil {
			return nil, problem.At(positionAt(name, lineStarts(text), len(text)-len(rest)), "this line is not NAME=value", "correct it, or start it with #")
		}
		values[parts[1]] = unescape.Replace(parts[2]) + parts[3] + strings.TrimSpace(parts[4])
		rest = rest[len(parts[0]):]
	}
}
