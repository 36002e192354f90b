name: chat
client_id: classic-models-chat
surfaces: [frontend]
redirect_uris: [https://chat.example.test/callback]
post_logout_uris: [https://chat.example.test/]
a2a_calls: [assistant]
owner: platform
description: Where people sign in and talk to the assistant.
