package check

// The rules that mean "Keycloak refuses this file".
const (
	unknownField    = "unknown-field"
	wrongType       = "wrong-type"
	missingField    = "missing-field"
	tooLong         = "value-too-long"
	duplicateName   = "duplicate-name"
	danglingRef     = "dangling-reference"
	invalidValue    = "invalid-value"
	unknownProvider = "unknown-provider"
)

// importRules mirror the checks that Keycloak makes while it imports. Their errors are held against a real server.
func importRules() []Rule {
	return []Rule{
		{unknownField, Error, "A field that this version of Keycloak does not know.",
			"Remove the field, or correct its name.", findFieldFaults},
		{wrongType, Error, "A value of the wrong JSON type, or outside an enumeration.",
			"Write a value of the type that the message names.", nil},
		{missingField, Error, "A required field is missing, such as a mapper's `protocol`. Only a warning where the object imports without a name.",
			"Add the field.", findMissingFields},
		{tooLong, Error, "A value longer than its database column.",
			"Shorten the value.", findLongValues},
		{duplicateName, Error, "Two objects with one name, id or email, or a built-in object that is made twice.",
			"Rename or remove one of them.", findDuplicateNames},
		{danglingRef, Error, "A reference to a client, role, group, flow or policy that does not exist when the import needs it.",
			"Declare it in this file, or remove the reference.", findDanglingReferences},
		{invalidValue, Error, "A URL, address, password policy or other value that Keycloak's validation refuses.",
			"Correct the value.", findInvalidValues},
		{unknownProvider, Error, "A provider that Keycloak does not ship. Only a warning for mappers and authenticators, which import and then do nothing.",
			"Correct the id. If an extension on the server provides it, add an exception.", findUnknownProviders},
	}
}

// The meaning rules that other rules' walks report.
const (
	ignoredField = "ignored-field"
	roleCreated  = "undeclared-role"
	deadLink     = "dead-reference"
)

func meaningRules() []Rule {
	return []Rule{
		{"duplicate-key", Error, "A key stated twice in one object. The earlier value is lost without a word.",
			"Keep one of the two.", findDuplicateKeys},
		{ignoredField, Warning, "A field that the import reads and then ignores. An error where whole scopes or client policies are lost.",
			"Remove the field, or correct its name.", findIgnoredFields},
		{"file-name", Error, "A file or data key `NAME-realm.json` that holds another realm. Keycloak then fails to start.",
			"Rename the file or key after the realm.", findFileNameMismatch},
		{"scope-dropped", Error, "A link to a client scope that the import skips. Only a warning for `openid`, and for a scope of another protocol.",
			"Declare the scope under clientScopes, or remove the link.", findDroppedScopes},
		{"builtin-scopes-suppressed", Error, "A `clientScopes` key keeps Keycloak from making its own scopes. Only a warning while tokens still get `sub`.",
			"Declare the missing scopes in the file.", findSuppressedScopes},
		{roleCreated, Warning, "A role that is granted and not declared. The import creates it, so a typo grants nothing.",
			"Declare the role under roles, or correct its name.", nil},
		{deadLink, Warning, "A reference that imports, and leads nowhere.",
			"Declare what it names, or remove it.", findDeadReferences},
		{"service-account-disabled", Warning, "A `users` entry for a service account without `enabled: true`. The client gets no token of its own.",
			`Add "enabled": true.`, findDisabledServiceAccounts},
	}
}
