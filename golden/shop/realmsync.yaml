id: shop
file: configmap-realm.yaml
resources:
  sales: {scopes: [sales:read, sales:write]}
roles:
  sales-writer: [sales:write]
policy:
  no_data: [assistant]
