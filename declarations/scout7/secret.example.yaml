# Written by realmsync: the secrets of the clients that it manages. Do not put values here.
# Copy it, fill each value (openssl rand -hex 32), and keep the copy out of git or encrypt it.
# Give it to the Keycloak container with envFrom.
apiVersion: v1
kind: Secret
metadata:
  name: scout7-client-secrets
stringData:
  SCOUT7_SECRET: ""
  SCOUT_CHAT_SECRET: ""
