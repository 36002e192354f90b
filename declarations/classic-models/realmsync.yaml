# yaml-language-server: $schema=../../schema/realmsync.schema.json
version: 1
id: agent-platform
realm: classic-models
# keycloak: "26.7" # the server's version. Without it, this example suits 26.6 and 26.7 alike.
file: configmap-realm.yaml
placeholders: keycloak

resources:
  catalog: {scopes: [catalog:read, catalog:write]}
  customers: {scopes: [customers:read]}
  payments: {scopes: [payments:read, payments:write]}
  sales: {scopes: [sales:read, sales:write], claims: [employeeNumber]}
  workforce: {scopes: [workforce:read]}

roles:
  catalog-editor: [catalog:write]
  payments-writer: [payments:write]
  sales-writer: [sales:write]

policy:
  # The assistant reads raw user text, so it is where a prompt injection lands.
  no_data: [assistant]
