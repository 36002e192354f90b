package check

func gatewayRules() []Rule { return nil }
