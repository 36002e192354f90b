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
      "attributes": {
        "CreateDefaultClientScopes": "true"
      },
      "clientScopes": [
        {
          "name": "a2a-scout7-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "scout7"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.client.audience": "scout7",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "diagram:write",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "scout7",
            "realmsync.resource": "mesh7"
          },
          "protocolMappers": []
        },
        {
          "name": "memory:read",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "scout7",
            "realmsync.resource": "mesh7"
          },
          "protocolMappers": []
        },
        {
          "name": "memory:write",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "scout7",
            "realmsync.resource": "mesh7"
          },
          "protocolMappers": []
        },
        {
          "name": "mesh7-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "scout7",
            "realmsync.resource": "mesh7",
            "realmsync.url": "https://gw.example.test/scout/mcp"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.custom.audience": "mesh7",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "web:read",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "scout7",
            "realmsync.resource": "mesh7"
          },
          "protocolMappers": []
        }
      ],
      "clients": [
        {
          "clientId": "scout-chat",
          "name": "chat",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${SCOUT_CHAT_SECRET}",
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": true,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "S256",
            "post.logout.redirect.uris": "https://scout.example.test/",
            "realmsync.description": "Where people sign in and give scout7 a task.",
            "realmsync.framework": "",
            "realmsync.limits": "",
            "realmsync.managed": "scout7",
            "realmsync.name": "chat",
            "realmsync.owner": "research",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "false"
          },
          "defaultClientScopes": ["a2a-scout7-audience", "basic", "email", "profile"],
          "optionalClientScopes": [],
          "protocolMappers": [],
          "redirectUris": ["https://scout.example.test/callback"],
          "webOrigins": []
        },
        {
          "clientId": "scout7",
          "name": "scout7",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${SCOUT7_SECRET}",
          "serviceAccountsEnabled": true,
          "standardFlowEnabled": false,
          "attributes": {
            "access.token.lifespan": "900",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "",
            "post.logout.redirect.uris": "+",
            "realmsync.description": "Searches the web, remembers what it finds and draws diagrams.",
            "realmsync.framework": "",
            "realmsync.limits": "",
            "realmsync.managed": "scout7",
            "realmsync.name": "scout7",
            "realmsync.owner": "research",
            "realmsync.secret_shared_with": "scout-chat",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "diagram:write", "email", "memory:read", "memory:write", "mesh7-audience", "profile", "service_account", "web:read"],
          "optionalClientScopes": [],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        }
      ],
      "roles": {
        "realm": [
          {
            "name": "scout-writer",
            "attributes": {
              "realmsync.managed": ["scout7"]
            }
          }
        ]
      },
      "scopeMappings": [
        {
          "clientScope": "diagram:write",
          "roles": ["scout-writer"]
        },
        {
          "clientScope": "memory:write",
          "roles": ["scout-writer"]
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
        },
        {
          "username": "service-account-scout7",
          "enabled": true,
          "serviceAccountClientId": "scout7",
          "realmRoles": ["default-roles-agents", "scout-writer"]
        }
      ]
    }
