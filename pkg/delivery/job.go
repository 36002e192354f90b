package delivery

import (
	_ "embed"
	"path"
	"regexp"
	"strconv"
	"strings"
)

//go:embed job.yaml
var jobTemplate string

// JobSpec says where the Job finds the realm and its secrets in the cluster.
type JobSpec struct {
	Realm      string
	Namespace  string // may be empty
	Holder     string // ConfigMap or Secret
	HolderName string
	Key        string // in the holder's data
	Secret     string // the Secret that has a key for each placeholder
	RealmFile  []byte // the holder's manifest
}

// Job returns the manifest of a Job that delivers the realm with keycloak-config-cli, stamped with the file's checksum.
func Job(spec JobSpec) ([]byte, error) {
	namespace := ""
	if spec.Namespace != "" {
		namespace = "\n  namespace: " + scalar(spec.Namespace)
	}
	volume := "configMap:\n            name: "
	if spec.Holder == "Secret" {
		volume = "secret:\n            secretName: "
	}
	// keycloak-config-cli picks its parser by the file's name, and its YAML parser reads JSON too.
	file := "realm.yaml"
	if path.Ext(spec.Key) == ".json" {
		file = "realm.json"
	}
	text := strings.NewReplacer(
		"@NAME@", Slug(spec.Realm)+"-config-cli", "@NAMESPACE@", namespace, "@SECRET@", scalar(spec.Secret),
		"@VOLUME@", volume+scalar(spec.HolderName), "@KEY@", scalar(spec.Key), "@FILE@", file,
	).Replace(jobTemplate)
	job, err := Open("the Job", []byte(text), ConfigCLI, spec.Realm)
	if err != nil {
		return nil, err
	}
	return job.Stamp(spec.RealmFile)
}

// scalar quotes all but what no version of YAML can take for anything but a string.
func scalar(text string) string {
	if plain, _ := regexp.MatchString(`^[a-z]\w*[-.][\w.-]+$`, text); plain {
		return text
	}
	return strconv.Quote(text)
}
