name: assistant
client_id: classic-models-agent-assistant
framework: langgraph
surfaces: [conversational]
a2a_calls: ["*"]
owner: platform
description: Talks to people, and hands each request to the agent that can answer it.
