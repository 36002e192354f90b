package check

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"realmsync/pkg/problem"
	"realmsync/pkg/realm"
)

// A node is an object of the file, where it lies.
type node struct {
	realm.Object
	at realm.Path
}

// children returns the objects in the list that the keys lead to.
func (n node) children(keys ...string) []node {
	list, _ := n.At(keys).([]any)
	nodes := make([]node, 0, len(list))
	for i, item := range list {
		if object, ok := item.(realm.Object); ok {
			nodes = append(nodes, node{object, n.at.Key(keys...).Index(i)})
		}
	}
	return nodes
}

func (n node) child(key string) node { return node{n.Object.Object(key), n.at.Key(key)} }

// parsedLater are the fields that Keycloak takes as raw JSON, and the class that it reads them into afterwards.
var parsedLater = map[string]string{"clientPolicies": "ClientPolicies", "clientProfiles": "ClientProfiles"}

// configCLIFields are what keycloak-config-cli adds to a realm.
var configCLIFields = []string{"userProfile", "messageBundles"}

const refusesTheFile = ", and refuses the file"

// findFieldFaults reads the file as Keycloak's JSON reader does, and sorts its objects by class for the other rules.
func findFieldFaults(s *scan) {
	s.readAs("Realm", s.File.Realm, make(realm.Path, 0, 16))
	for _, component := range s.top().children("components", realm.UserProfileProvider) {
		at := component.at.Key("config", realm.UserProfileKey)
		text := strings.Join(component.Object.Object("config").Texts(realm.UserProfileKey), "")
		if profile, err := realm.Decode([]byte(text)); err == nil {
			s.readAs("UPConfig", profile, at)
		} else if strings.TrimSpace(text) != "" && !realm.HasVariable(text) {
			s.fault(wrongType, at, "the user profile is not valid JSON", "")
		}
	}
}

// readAs checks a value against a type. The path is valid only during the call.
func (s *scan) readAs(kind string, value any, at realm.Path) {
	object, isObject := value.(realm.Object)
	list, isList := value.([]any)
	fields := s.schema.Classes[kind]
	switch {
	case value == nil || kind == "any":
	case isList && strings.HasPrefix(kind, "[]"):
		for i, item := range list {
			if item == nil && s.schema.Classes[kind[2:]] != nil {
				s.fault(wrongType, append(at, strconv.Itoa(i)), "the list "+fieldName(at)+" has an empty item", "Remove the item.")
			}
			s.readAs(kind[2:], item, append(at, strconv.Itoa(i)))
		}
	case isObject && strings.HasPrefix(kind, "{}"):
		for key, member := range object {
			s.readAs(kind[2:], member, append(at, key))
		}
	case isObject && fields != nil:
		s.byClass[kind] = append(s.byClass[kind], node{object, slices.Clone(at)})
		// In order, so that byClass is the same on every run.
		for _, key := range object.Keys() {
			s.readField(kind, key, object[key], append(at, key))
		}
	case !isObject && !isList && (fields[acceptsText] != "" || scalarFits(kind, value)):
	default:
		s.fault(wrongType, at, fieldName(at)+" must be "+describeType(kind), "")
	}
}

func (s *scan) readField(class, key string, value any, at realm.Path) {
	fields := s.schema.Classes[class]
	kind, known := fields[key]
	switch {
	case class == "Realm" && parsedLater[key] != "":
		s.readLater(parsedLater[key], value, at)
	case known:
		s.readAs(kind, value, at)
	case class == "Realm" && s.viaConfigCLI && slices.Contains(configCLIFields, key):
	default:
		f := Finding{Code: unknownField, Message: fmt.Sprintf("Keycloak 26.%d knows no field %q here", s.schema.minor, key) + refusesTheFile}
		if fields[ignoresUnknown] != "" {
			f = Finding{Code: ignoredField, Message: fmt.Sprintf("Keycloak knows no field %q here, and ignores it", key)}
		} else if s.schema.older {
			f.Severity = Warning
		}
		f.Fix = suggest(key, slices.Collect(maps.Keys(fields)))
		s.reportAt(at, f)
	}
}

// readLater reads a field in which a fault makes Keycloak drop the whole field, rather than refuse the file.
func (s *scan) readLater(class string, value any, at realm.Path) {
	first := len(s.findings)
	s.readAs(class, value, at)
	for i := first; i < len(s.findings); i++ {
		f := &s.findings[i]
		f.Code, f.Message = ignoredField, strings.TrimSuffix(f.Message, refusesTheFile)+", so the import skips all of "+fieldName(at)
		s.skipped = append(s.skipped, at[0])
	}
}

// scalarFits follows Jackson, which converts between scalars wherever it can.
func scalarFits(kind string, value any) bool {
	text := strings.TrimSpace(realm.Text(value))
	_, isText := value.(string)
	number, isNumber := value.(json.Number)
	_, sole := realm.SolePlaceholder(text)
	switch {
	case kind == "string" || sole:
		return true
	case kind == "boolean":
		return isNumber && !strings.ContainsAny(text, ".eE") || realm.HasVariable(text) ||
			slices.Contains([]string{"", "null", "true", "True", "TRUE", "false", "False", "FALSE"}, text)
	case kind == "int" || kind == "long":
		bits := map[string]int{"int": 32, "long": 64}[kind]
		if size, err := number.Float64(); err == nil {
			return math.Abs(size+0.5) < math.Ldexp(1, bits-1)
		}
		_, err := strconv.ParseInt(text, 10, bits)
		return isText && (err == nil || text == "" || text == "null" || realm.HasVariable(text))
	case kind[0] == '=':
		return slices.Contains(strings.Split(kind[1:], "|"), text)
	}
	return false
}

func describeType(kind string) string {
	switch {
	case kind == "string":
		return "a single text"
	case kind == "boolean":
		return "true or false"
	case kind == "int" || kind == "long":
		return "a whole number within Java's " + kind
	case kind[0] == '=':
		return "one of " + strings.ReplaceAll(kind[1:], "|", ", ")
	case strings.HasPrefix(kind, "[]"):
		return "a list"
	}
	return "an object"
}

// fieldName returns the last step of a path that is no list index.
func fieldName(at realm.Path) string {
	for _, step := range slices.Backward(at) {
		if _, err := strconv.Atoi(step); err != nil {
			return step
		}
	}
	return "the realm"
}

// suggest returns a fix that names the likely word, or "" for the rule's own.
func suggest(word string, known []string) string {
	if name := problem.Closest(word, known); name != "" {
		return fmt.Sprintf("Did you mean %q?", name)
	}
	return ""
}
