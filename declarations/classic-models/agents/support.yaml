name: support
client_id: classic-models-agent-support
framework: google-adk
surfaces: [conversational]
mcp_servers: [customers, workforce]
scopes: [customers:read, workforce:read]
a2a_calls: [ventes]
owner: customer-care
description: Follows up a customer's request, and finds their sales representative.
