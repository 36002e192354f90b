package check

func agentRules() []Rule { return nil }
