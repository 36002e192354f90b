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
      "attributes": {
        "CreateDefaultClientScopes": "true"
      },
      "clientScopes": [
        {
          "name": "a2a-approvisionnement-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.client.audience": "classic-models-agent-approvisionnement",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "a2a-assistant-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.client.audience": "classic-models-agent-assistant",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "a2a-catalogue-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.client.audience": "classic-models-agent-catalogue",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "a2a-recouvrement-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.client.audience": "classic-models-agent-recouvrement",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "a2a-support-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.client.audience": "classic-models-agent-support",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "a2a-ventes-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.client.audience": "classic-models-agent-ventes",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "catalog:read",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "catalog"
          },
          "protocolMappers": []
        },
        {
          "name": "catalog:write",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "catalog"
          },
          "protocolMappers": []
        },
        {
          "name": "customers:read",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "customers"
          },
          "protocolMappers": []
        },
        {
          "name": "mcp-catalog-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "catalog"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.custom.audience": "mcp-catalog",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "mcp-customers-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "customers"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.custom.audience": "mcp-customers",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "mcp-payments-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "payments"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.custom.audience": "mcp-payments",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "mcp-sales-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "sales"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.custom.audience": "mcp-sales",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            },
            {
              "name": "employeeNumber",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-usermodel-attribute-mapper",
              "config": {
                "access.token.claim": "true",
                "claim.name": "employeeNumber",
                "id.token.claim": "false",
                "introspection.token.claim": "true",
                "jsonType.label": "String",
                "user.attribute": "employeeNumber",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "mcp-workforce-audience",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "workforce"
          },
          "protocolMappers": [
            {
              "name": "aud",
              "protocol": "openid-connect",
              "protocolMapper": "oidc-audience-mapper",
              "config": {
                "access.token.claim": "true",
                "id.token.claim": "false",
                "included.custom.audience": "mcp-workforce",
                "introspection.token.claim": "true",
                "userinfo.token.claim": "false"
              }
            }
          ]
        },
        {
          "name": "payments:read",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "payments"
          },
          "protocolMappers": []
        },
        {
          "name": "payments:write",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "payments"
          },
          "protocolMappers": []
        },
        {
          "name": "sales:read",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "sales"
          },
          "protocolMappers": []
        },
        {
          "name": "sales:write",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "sales"
          },
          "protocolMappers": []
        },
        {
          "name": "workforce:read",
          "protocol": "openid-connect",
          "attributes": {
            "include.in.token.scope": "true",
            "realmsync.managed": "agent-platform",
            "realmsync.resource": "workforce"
          },
          "protocolMappers": []
        }
      ],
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
        },
        {
          "username": "service-account-classic-models-agent-approvisionnement",
          "enabled": true,
          "serviceAccountClientId": "classic-models-agent-approvisionnement",
          "realmRoles": ["default-roles-classic-models"]
        },
        {
          "username": "service-account-classic-models-agent-recouvrement",
          "enabled": true,
          "serviceAccountClientId": "classic-models-agent-recouvrement",
          "realmRoles": ["default-roles-classic-models", "payments-writer"]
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
        },
        {
          "clientId": "classic-models-agent-approvisionnement",
          "name": "approvisionnement",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${CLASSIC_MODELS_AGENT_APPROVISIONNEMENT_SECRET}",
          "serviceAccountsEnabled": true,
          "standardFlowEnabled": false,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "",
            "post.logout.redirect.uris": "+",
            "realmsync.description": "Watches stock, and says whether a delivery date can be promised.",
            "realmsync.framework": "n8n",
            "realmsync.limits": "",
            "realmsync.managed": "agent-platform",
            "realmsync.name": "approvisionnement",
            "realmsync.owner": "supply",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "email", "profile", "service_account"],
          "optionalClientScopes": ["catalog:read", "mcp-catalog-audience"],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        },
        {
          "clientId": "classic-models-agent-assistant",
          "name": "assistant",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${CLASSIC_MODELS_AGENT_ASSISTANT_SECRET}",
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": false,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "",
            "post.logout.redirect.uris": "+",
            "realmsync.description": "Talks to people, and hands each request to the agent that can answer it.",
            "realmsync.framework": "langgraph",
            "realmsync.limits": "",
            "realmsync.managed": "agent-platform",
            "realmsync.name": "assistant",
            "realmsync.owner": "platform",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "email", "profile"],
          "optionalClientScopes": ["a2a-approvisionnement-audience", "a2a-catalogue-audience", "a2a-recouvrement-audience", "a2a-support-audience", "a2a-ventes-audience"],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        },
        {
          "clientId": "classic-models-agent-catalogue",
          "name": "catalogue",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${CLASSIC_MODELS_AGENT_CATALOGUE_SECRET}",
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": false,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "",
            "post.logout.redirect.uris": "+",
            "realmsync.description": "Answers questions about products, and keeps their descriptions.",
            "realmsync.framework": "pydantic-ai",
            "realmsync.limits": "",
            "realmsync.managed": "agent-platform",
            "realmsync.name": "catalogue",
            "realmsync.owner": "products",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "email", "profile"],
          "optionalClientScopes": ["a2a-approvisionnement-audience", "catalog:read", "catalog:write", "mcp-catalog-audience"],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        },
        {
          "clientId": "classic-models-agent-recouvrement",
          "name": "recouvrement",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${CLASSIC_MODELS_AGENT_RECOUVREMENT_SECRET}",
          "serviceAccountsEnabled": true,
          "standardFlowEnabled": false,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "",
            "post.logout.redirect.uris": "+",
            "realmsync.description": "Chases late payments, and says whether a customer is creditworthy.",
            "realmsync.framework": "n8n",
            "realmsync.limits": "",
            "realmsync.managed": "agent-platform",
            "realmsync.name": "recouvrement",
            "realmsync.owner": "finance",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "email", "profile", "service_account"],
          "optionalClientScopes": ["customers:read", "mcp-customers-audience", "mcp-payments-audience", "payments:read", "payments:write"],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        },
        {
          "clientId": "classic-models-agent-support",
          "name": "support",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${CLASSIC_MODELS_AGENT_SUPPORT_SECRET}",
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": false,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "",
            "post.logout.redirect.uris": "+",
            "realmsync.description": "Follows up a customer's request, and finds their sales representative.",
            "realmsync.framework": "google-adk",
            "realmsync.limits": "",
            "realmsync.managed": "agent-platform",
            "realmsync.name": "support",
            "realmsync.owner": "customer-care",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "email", "profile"],
          "optionalClientScopes": ["a2a-ventes-audience", "customers:read", "mcp-customers-audience", "mcp-workforce-audience", "workforce:read"],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        },
        {
          "clientId": "classic-models-agent-ventes",
          "name": "ventes",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${CLASSIC_MODELS_AGENT_VENTES_SECRET}",
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": false,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "",
            "post.logout.redirect.uris": "+",
            "realmsync.description": "Quotes and takes orders.",
            "realmsync.framework": "crewai",
            "realmsync.limits": "max_records_read_per_run=500, max_tool_calls_per_run=20",
            "realmsync.managed": "agent-platform",
            "realmsync.name": "ventes",
            "realmsync.owner": "sales",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "true"
          },
          "defaultClientScopes": ["basic", "email", "profile"],
          "optionalClientScopes": ["a2a-approvisionnement-audience", "a2a-recouvrement-audience", "catalog:read", "mcp-catalog-audience", "mcp-sales-audience", "sales:read"],
          "protocolMappers": [],
          "redirectUris": [],
          "webOrigins": []
        },
        {
          "clientId": "classic-models-chat",
          "name": "chat",
          "directAccessGrantsEnabled": false,
          "enabled": true,
          "fullScopeAllowed": false,
          "implicitFlowEnabled": false,
          "protocol": "openid-connect",
          "publicClient": false,
          "secret": "${CLASSIC_MODELS_CHAT_SECRET}",
          "serviceAccountsEnabled": false,
          "standardFlowEnabled": true,
          "attributes": {
            "access.token.lifespan": "",
            "oauth2.device.authorization.grant.enabled": "false",
            "oidc.ciba.grant.enabled": "false",
            "pkce.code.challenge.method": "S256",
            "post.logout.redirect.uris": "https://chat.example.test/",
            "realmsync.description": "Where people sign in and talk to the assistant.",
            "realmsync.framework": "",
            "realmsync.limits": "",
            "realmsync.managed": "agent-platform",
            "realmsync.name": "chat",
            "realmsync.owner": "platform",
            "realmsync.secret_shared_with": "",
            "standard.token.exchange.enabled": "false"
          },
          "defaultClientScopes": ["a2a-assistant-audience", "basic", "email", "profile"],
          "optionalClientScopes": [],
          "protocolMappers": [],
          "redirectUris": ["https://chat.example.test/callback"],
          "webOrigins": []
        }
      ],
      "roles": {
        "realm": [
          {
            "name": "catalog-editor",
            "attributes": {
              "realmsync.managed": ["agent-platform"]
            }
          },
          {
            "name": "payments-writer",
            "attributes": {
              "realmsync.managed": ["agent-platform"]
            }
          },
          {
            "name": "sales-writer",
            "attributes": {
              "realmsync.managed": ["agent-platform"]
            }
          }
        ]
      },
      "scopeMappings": [
        {
          "clientScope": "catalog:write",
          "roles": ["catalog-editor"]
        },
        {
          "clientScope": "payments:write",
          "roles": ["payments-writer"]
        },
        {
          "clientScope": "sales:write",
          "roles": ["sales-writer"]
        }
      ]
    }
