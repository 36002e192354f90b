name: agent
client_id: fipsagents-agent
surfaces: [conversational]
resources: [platform]
owner: platform
description: Answers, and stores its sessions and traces in the platform service.
