# yaml-language-server: $schema=../../schema/realmsync.schema.json
version: 1
id: fipsagents
realm: fipsagents
# keycloak: "26.7" # the server's version. Without it, this example suits 26.6 and 26.7 alike.
file: configmap-realm.yaml
placeholders: keycloak

resources:
  # Keeps feedback, sessions and traces. It validates tokens against the realm's JWKS.
  platform: {audience: fipsagents-platform, url: https://platform.example.test/v1}
