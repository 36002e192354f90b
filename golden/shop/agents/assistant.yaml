name: assistant
surfaces: [conversational]
a2a_calls: [seller]
