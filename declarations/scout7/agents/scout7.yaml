name: scout7
surfaces: [conversational, autonomous]
resources: [mesh7]
scopes: [web:read, memory:read, memory:write, diagram:write]
scope_mode: default # a revoked scope drops out of the next token, and nothing fails
service_account_roles: [scout-writer]
token_lifespan: 15m
secret_shared_with: [chat] # the chat's server makes the exchange
owner: research
description: Searches the web, remembers what it finds and draws diagrams.
