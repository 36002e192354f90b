# realmsync writes the objects that have the attribute realmsync.managed. The rest is written by hand.
apiVersion: v1
kind: ConfigMap
metadata:
  name: keycloak-realm
  namespace: keycloak
data:
  fipsagents-realm.json: |
    {
      "realm": "fipsagents",
      "displayName": "fipsagents",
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
          "name": "a2a-agent-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "fipsagents"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.client.audience": "fipsagents-agent",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "a2a-gateway-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "fipsagents"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.client.audience": "fipsagents-gateway",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "platform-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "fipsagents",
            "realmsync.resource": "platform",
            "realmsync.url": "https://platform.example.test/v1"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.custom.audience": "fipsagents-platform",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        }
      ],
      "clients": [
        {
          "clientId": "fipsagents-agent",
          "name": "agent",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${FIPSAGENTS_AGENT_SECRET}",
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": false,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "",
            "post.logout.redirect.uris": "+",
            "realmsync.description": "Answers, and stores its sessions and traces in the platform service.",
            "realmsync.framework": "",
            "realmsync.limits": "",
            "realmsync.managed": "fipsagents",
            "realmsync.name": "agent",
            "realmsync.owner": "platform",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "email", "profile"],
          "optionalClientScopes": ["platform-audience"],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        },
        {
          "clientId": "fipsagents-gateway",
          "name": "gateway",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${FIPSAGENTS_GATEWAY_SECRET}",
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": false,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "",
            "post.logout.redirect.uris": "+",
            "realmsync.description": "Exchanges a person's token for one meant for the agent or the platform service.",
            "realmsync.framework": "",
            "realmsync.limits": "",
            "realmsync.managed": "fipsagents",
            "realmsync.name": "gateway",
            "realmsync.owner": "platform",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["a2a-agent-audience", "basic", "email", "platform-audience", "profile"],
          "optionalClientScopes": [],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        },
        {
          "clientId": "fipsagents-platform",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": false,
          "attributes": {
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "realmsync.managed": "fipsagents",
            "standard.token.exchange.enabled": "false"
          },
          "defaultClientScopes": [],
          "optionalClientScopes": [],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        },
        {
          "clientId": "fipsagents-ui",
          "name": "ui",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": true,
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": true,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "S256",
            "post.logout.redirect.uris": "https://ui.example.test/",
            "realmsync.description": "The chat page.",
            "realmsync.framework": "",
            "realmsync.limits": "",
            "realmsync.managed": "fipsagents",
            "realmsync.name": "ui",
            "realmsync.owner": "platform",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "false"
          },
          "defaultClientScopes": ["a2a-gateway-audience", "basic", "email", "profile"],
          "optionalClientScopes": [],
          "protocolMappers": [],
          "redirectUris": ["https://ui.example.test/callback"],
          "webOrigins": ["+"]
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
          "realmRoles": ["default-roles-fipsagents"]
        }
      ]
    }
