package delivery

import (
	"slices"

	"realmsync/pkg/diff"
	"realmsync/pkg/realm"
	"realmsync/pkg/realm/normal"
)

// Input is a change that will roll the workload when it is merged.
type Input struct {
	Workload *Workload     // nil when no delivery is configured
	Document realm.Object  // the realm after the change, as its file states it
	After    *normal.Realm // the same in normal form
	Changes  []diff.Change // from before to after

	// With a server only:
	Reading realm.Object  // the live realm as it was read
	Live    *normal.Realm // the same in normal form
	Drift   []diff.Change // from git to live, with their statuses
	Ignore  []string
}

// Outlook is what merging will do to the live realm. In each change, Before is what Keycloak has and After what git says.
type Outlook struct {
	Mode     string `json:"mode"` // empty when nothing is known to deliver the commit
	Workload string `json:"workload,omitempty"`
	// SkipsImport says that the restarted Keycloak keeps its database, so that nothing arrives.
	SkipsImport bool `json:"skips_import,omitempty"`
	LiveChecked bool `json:"live_checked"`

	Arrives []diff.Change `json:"arrives"`
	Never   []Leftover    `json:"never_arrives"`
	Undoes  []Undoing     `json:"undoes"`
	// PasswordsReset are the users whose password each run sets back to the file's.
	PasswordsReset []string `json:"passwords_reset,omitempty"`
}

// Leftover is a change that delivery does not make.
type Leftover struct {
	diff.Change
	Command string `json:"command,omitempty"` // makes it with kcadm.sh; empty if it takes the console
}

// Undoing is a live edit that delivery takes back.
type Undoing struct {
	diff.Change
	Restriction bool `json:"restriction"` // the edit made the realm stricter
}

// Restrictions returns the changes that lift a restriction which only the live realm has.
func (o *Outlook) Restrictions() []diff.Change {
	var lifted []diff.Change
	for _, undoing := range o.Undoes {
		if undoing.Restriction {
			lifted = append(lifted, undoing.Change)
		}
	}
	return lifted
}

// Forecast says what a run of the workload does. A run works towards the whole file, not towards the change:
// so with a server, what counts is all that differs between live and the file.
func Forecast(in Input) *Outlook {
	outlook := &Outlook{LiveChecked: in.Live != nil, Arrives: []diff.Change{}, Never: []Leftover{}, Undoes: []Undoing{}}
	if in.Workload == nil {
		return outlook
	}
	outlook.Mode, outlook.Workload = in.Workload.Mode, in.Workload.Name()
	var arrives func(diff.Change) bool
	if outlook.Mode == ConfigCLI {
		arrives, outlook.PasswordsReset = newConfigCLI(in).makes, passwordsReset(in.Document)
	} else {
		outlook.SkipsImport = in.Workload.skipsImport()
		arrives = func(diff.Change) bool { return !outlook.SkipsImport }
	}
	differences := in.Changes
	if in.Live != nil {
		differences = diff.Compare(in.Live, in.After, in.Ignore).Changes
	}
	asked := diff.PlacesOf(in.Changes)
	edited := diff.PlacesOf(slices.DeleteFunc(slices.Clone(in.Drift), func(c diff.Change) bool { return c.Status == diff.Pending }))
	commands := kcadm{realm: in.After.Object.Text("realm"), after: realm.NewIndex(in.After.Object)}
	for _, change := range differences {
		isAsked, isEdit := asked.Cover(change), edited.Cover(change)
		switch {
		case isAsked:
			change.Status = diff.Changed
		case isEdit:
			change.Status = diff.Drift
		default:
			change.Status = diff.Pending
		}
		switch made := arrives(change); {
		case made && isEdit:
			outlook.Undoes = append(outlook.Undoes, Undoing{change, widens(change)})
		case made:
			outlook.Arrives = append(outlook.Arrives, change)
		case isAsked || !isEdit:
			outlook.Never = append(outlook.Never, Leftover{change, commands.making(change)})
		}
	}
	return outlook
}
