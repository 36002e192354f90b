# Written by realmsync: the secrets of the clients that it manages. Do not put values here.
# Copy it, fill each value (openssl rand -hex 32), and keep the copy out of git or encrypt it.
# Give it to the Keycloak container with envFrom.
apiVersion: v1
kind: Secret
metadata:
  name: agent-platform-client-secrets
stringData:
  CLASSIC_MODELS_AGENT_APPROVISIONNEMENT_SECRET: ""
  CLASSIC_MODELS_AGENT_ASSISTANT_SECRET: ""
  CLASSIC_MODELS_AGENT_CATALOGUE_SECRET: ""
  CLASSIC_MODELS_AGENT_RECOUVREMENT_SECRET: ""
  CLASSIC_MODELS_AGENT_SUPPORT_SECRET: ""
  CLASSIC_MODELS_AGENT_VENTES_SECRET: ""
  CLASSIC_MODELS_CHAT_SECRET: ""
