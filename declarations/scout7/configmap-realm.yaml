# realmsync writes the objects that have the attribute realmsync.managed. The rest is written by hand.
apiVersion: v1
kind: ConfigMap
metadata:
  name: keycloak-realm
  namespace: keycloak
data:
  agents-realm.json: |
    {
      "realm": "agents",
      "displayName": "Agents",
      "enabled": true,
      "sslRequired": "external",
      "registrationAllowed": false,
      "bruteForceProtected": true,
      "passwordPolicy": "length(15) and notUsername and notEmail",
      "accessTokenLifespan": 300,
      "revokeRefreshToken": true,
      "eventsEnabled": true,
      "eventsExpiration": 7776000,
      "adminEventsEnabled": true,
      "users": [
        {
          "username": "alice",
          "enabled": true,
          "email": "alice@example.test",
          "emailVerified": true,
          "firstName": "Alice",
          "lastName": "Martin",
          "realmRoles": ["default-roles-agents"]
        },
        {
          "username": "bob",
          "enabled": true,
          "email": "bob@example.test",
          "emailVerified": true,
          "firstName": "Bob",
          "lastName": "Durand",
          "realmRoles": ["default-roles-agents", "scout-writer"]
        }
      ]
    }
