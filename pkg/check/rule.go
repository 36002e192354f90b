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

// Groups returns every rule.
func Groups() []Group {
	return []Group{
		{"Agents", agentRules(), nil},
		{"Gateways", gatewayRules(), nil},
	}
}
