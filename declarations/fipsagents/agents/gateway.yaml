name: gateway
client_id: fipsagents-gateway
surfaces: [gateway] # it sends audience=fipsagents-agent or audience=fipsagents-platform
a2a_calls: [agent]
resources: [platform]
owner: platform
description: Exchanges a person's token for one meant for the agent or the platform service.
