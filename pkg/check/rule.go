package check

// Rule is one row of docs/rules.md, which `make golden` writes from these tables.
type Rule struct {
	Code     string
	Severity Severity
	Summary  string // what it finds, and why that matters
	Fix      string // for findings that state none of their own

	find func(*scan) // nil where a neighbouring rule's walk reports this one too
}

// Group is a table of rules on one topic.
type Group struct {
	Title string
	Rules []Rule

	applies func(Input) bool // nil for always
}

// Groups returns every rule. The first group sorts the file's objects by class for those after it.
func Groups() []Group {
	// An export's realm.json is a reading of a server, and is never imported.
	hasFile := func(in Input) bool { return in.File != nil && !in.Realm.Live }
	hasEstate := func(in Input) bool { return in.Estate != nil }
	return []Group{
		{"Will it import?", importRules(), hasFile},
		{"Does it mean what it says?", meaningRules(), hasFile},
		{"Placeholders and secrets", placeholderRules(), hasFile},
		{"Declarations and policy", policyRules(), hasEstate},
		{"Agents", agentRules(), nil},
		{"Gateways", gatewayRules(), nil},
		{"Realm hygiene", realmRules(), nil},
		{"Client hygiene", clientRules(), nil},
		{"SAML and identity providers", federationRules(), nil},
	}
}
