# realmsync writes the objects that have the attribute realmsync.managed. The rest is written by hand.
apiVersion: v1
kind: ConfigMap
metadata:
  name: keycloak-realm
  namespace: keycloak
data:
  classic-models-realm.json: |
    {
      "realm": "classic-models",
      "displayName": "Classic Models",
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
      "groups": [
        {
          "name": "sales",
          "realmRoles": ["sales-writer"]
        },
        {
          "name": "products",
          "realmRoles": ["catalog-editor"]
        }
      ],
      "users": [
        {
          "username": "alice",
          "enabled": true,
          "email": "alice@example.test",
          "emailVerified": true,
          "firstName": "Alice",
          "lastName": "Martin",
          "attributes": {
            "employeeNumber": ["1370"]
          },
          "realmRoles": ["default-roles-classic-models"],
          "groups": ["/sales"]
        },
        {
          "username": "bob",
          "enabled": true,
          "email": "bob@example.test",
          "emailVerified": true,
          "firstName": "Bob",
          "lastName": "Durand",
          "attributes": {
            "employeeNumber": ["1076"]
          },
          "realmRoles": ["default-roles-classic-models"],
          "groups": ["/products"]
        },
        {
          "username": "carol",
          "enabled": true,
          "email": "carol@example.test",
          "emailVerified": true,
          "firstName": "Carol",
          "lastName": "Petit",
          "attributes": {
            "employeeNumber": ["1621"]
          },
          "realmRoles": ["default-roles-classic-models"]
        }
      ],
      "components": {
        "org.keycloak.userprofile.UserProfileProvider": [
          {
            "providerId": "declarative-user-profile",
            "config": {
              "kc.user.profile.config": [
                "{\"attributes\":[{\"name\":\"username\",\"permissions\":{\"view\":[\"admin\",\"user\"],\"edit\":[\"admin\",\"user\"]}},{\"name\":\"email\",\"permissions\":{\"view\":[\"admin\",\"user\"],\"edit\":[\"admin\",\"user\"]}},{\"name\":\"firstName\",\"permissions\":{\"view\":[\"admin\",\"user\"],\"edit\":[\"admin\",\"user\"]}},{\"name\":\"lastName\",\"permissions\":{\"view\":[\"admin\",\"user\"],\"edit\":[\"admin\",\"user\"]}},{\"name\":\"employeeNumber\",\"permissions\":{\"view\":[\"admin\",\"user\"],\"edit\":[\"admin\"]}}]}"
              ]
            }
          }
        ]
      },
      "clients": [
        {
          "clientId": "librechat",
          "description": "The chat that the agents replace.",
          "protocol": "openid-connect",
          "enabled": true,
          "publicClient": false,
          "secret": "${LIBRECHAT_SECRET}",
          "fullScopeAllowed": false,
          "standardFlowEnabled": true,
          "directAccessGrantsEnabled": false,
          "redirectUris": ["https://librechat.example.test/oauth/openid/callback"],
          "webOrigins": [],
          "attributes": {
            "pkce.code.challenge.method": "S256",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "email", "profile"],
          "optionalClientScopes": ["catalog:read", "mcp-catalog-audience"]
        },
        {
          "clientId": "kong-token-exchange-broker",
          "description": "Exchanges tokens for the API gateway.",
          "protocol": "openid-connect",
          "enabled": true,
          "publicClient": false,
          "secret": "${KONG_TOKEN_EXCHANGE_BROKER_SECRET}",
          "fullScopeAllowed": false,
          "standardFlowEnabled": false,
          "directAccessGrantsEnabled": false,
          "serviceAccountsEnabled": true,
          "attributes": {
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "service_account"],
          "optionalClientScopes": []
        }
      ]
    }
