name: catalogue
client_id: classic-models-agent-catalogue
framework: pydantic-ai
surfaces: [conversational]
mcp_servers: [catalog]
scopes: [catalog:read, catalog:write]
a2a_calls: [approvisionnement]
owner: products
description: Answers questions about products, and keeps their descriptions.
