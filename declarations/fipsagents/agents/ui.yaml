name: ui
client_id: fipsagents-ui
surfaces: [frontend]
public: true
redirect_uris: [https://ui.example.test/callback]
post_logout_uris: [https://ui.example.test/]
a2a_calls: [gateway]
owner: platform
description: The chat page.
