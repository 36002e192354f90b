# yaml-language-server: $schema=../../schema/realmsync.schema.json
version: 1
id: scout7
realm: agents
# keycloak: "26.7" # the server's version. Without it, this example suits 26.6 and 26.7 alike.
file: configmap-realm.yaml
placeholders: keycloak

resources:
  mesh7:
    audience: mesh7
    url: https://gw.example.test/scout/mcp
    scopes: [web:read, memory:read, memory:write, diagram:write]
    kong: gateways/kong.yaml
    mesh7: gateways/mesh7.yaml

roles:
  scout-writer: [memory:write, diagram:write]

policy:
  # Kong's default ACL asks for this scope, so that a tool nobody listed is refused.
  forbidden_scopes: [kong:unlisted-tool]
