apiVersion: v1
kind: ConfigMap
metadata:
  name: realm
data:
  realm.json: |
    {
      "realm": "shop",
      "enabled": true,
      "bruteForceProtected": true,
      "passwordPolicy": "length(15)",
      "revokeRefreshToken": true,
      "eventsEnabled": true,
      "adminEventsEnabled": true,
      "clients": [
        {
          "clientId": "billing",
          "description": "Written by hand",
          "secret": "${BILLING_SECRET}",
          "standardFlowEnabled": false,
          "fullScopeAllowed": false,
          "optionalClientScopes": []
        }
      ]
    }
