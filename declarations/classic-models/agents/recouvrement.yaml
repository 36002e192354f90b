name: recouvrement
client_id: classic-models-agent-recouvrement
framework: n8n
surfaces: [autonomous]
mcp_servers: [customers, payments]
scopes: [customers:read, payments:read, payments:write]
service_account_roles: [payments-writer]
owner: finance
description: Chases late payments, and says whether a customer is creditworthy.
