name: approvisionnement
client_id: classic-models-agent-approvisionnement
framework: n8n
surfaces: [autonomous]
mcp_servers: [catalog]
scopes: [catalog:read]
owner: supply
description: Watches stock, and says whether a delivery date can be promised.
