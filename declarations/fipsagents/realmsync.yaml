# yaml-language-server: $schema=../../schema/realmsync.schema.json
version: 1
id: fipsagents
realm: fipsagents
keycloak: "26.6"
file: configmap-realm.yaml
placeholders: keycloak

resources:
  # Keeps feedback, sessions and traces. It validates tokens against the realm's JWKS.
  platform: {audience: fipsagents-platform, url: https://platform.example.test/v1}
