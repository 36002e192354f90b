name: seller
surfaces: [conversational]
mcp_servers: [sales]
scopes: [sales:read]
