auth:
  jwt:
    issuer: https://keycloak.example.test/realms/agents
    jwks_url: https://keycloak.example.test/realms/agents/protocol/openid-connect/certs
    audience: mesh7
    agent_claim: azp
    user_claim: preferred_username

policies:
  - name: scout7
    agent: scout7
    rules:
      - tools: [fetch.fetch]
        action: allow
        condition: {field: url, operator: starts_with, value: ["https://"]}
      - tools: [searxng.searxng_web_search, ollama.chat, memory.memory_search, memory.memory_list, memory.memory_store]
        action: allow
      - tools: [arch7.create_diagram]
        action: human_approval
        condition: {field: output_path, operator: starts_with, value: [/data/diagrams/]}
      - tools: ["*"]
        action: deny
