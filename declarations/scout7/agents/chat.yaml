name: chat
client_id: scout-chat
surfaces: [frontend]
redirect_uris: [https://scout.example.test/callback]
post_logout_uris: [https://scout.example.test/]
a2a_calls: [scout7]
owner: research
description: Where people sign in and give scout7 a task.
