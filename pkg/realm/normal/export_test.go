package normal

import "realmsync/pkg/realm"

// FromExportWithout is FromExport in a build that has not recorded the given version, nor any later one.
func FromExportWithout(withheld string, document realm.Object) (*Baseline, error) {
	v, _ := parseVersion(withheld)
	var recorded []recording
	for _, r := range recordings() {
		if r.version.before(v) {
			recorded = append(recorded, r)
		}
	}
	return fromExport(recorded, document)
}
