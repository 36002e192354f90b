name: chat
surfaces: [frontend]
redirect_uris: [https://chat.example.test/callback]
a2a_calls: [assistant]
