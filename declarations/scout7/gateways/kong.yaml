_format_version: "3.0"
services:
  - name: mesh7-scout
    url: http://mesh7.example.test:9196/mcp
    routes:
      - name: scout-mcp
        paths: [/scout/mcp]
        strip_path: true
    plugins:
      - name: ai-mcp-oauth2
        config:
          resource: https://gw.example.test/scout/mcp
          authorization_servers: [https://keycloak.example.test/realms/agents]
          jwks_endpoint: https://keycloak.example.test/realms/agents/protocol/openid-connect/certs
          # Tokens carry the audience mesh7, not this URL. Kong passes them on, and mesh7 checks aud.
          insecure_relaxed_audience_validation: true
          passthrough_credentials: true
      - name: ai-mcp-proxy
        config:
          mode: passthrough-listener
          acl_attribute_type: oauth_access_token
          access_token_claim_field: '.scope | split(" ")'
          default_acl:
            - scope: tools
              allow: [kong:unlisted-tool]
          tools:
            - {name: searxng.searxng_web_search, description: Web search, acl: {allow: [web:read]}}
            - {name: fetch.fetch, description: Page download, acl: {allow: [web:read]}}
            - {name: ollama.chat, description: Local model, acl: {allow: [web:read]}}
            - {name: memory.memory_search, description: Memory search, acl: {allow: [memory:read]}}
            - {name: memory.memory_list, description: Memory listing, acl: {allow: [memory:read]}}
            - {name: memory.memory_store, description: New memory, acl: {allow: [memory:write]}}
            - {name: arch7.create_diagram, description: New diagram, acl: {allow: [diagram:write]}}
