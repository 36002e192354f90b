version: "2"
run:
  build-tags: [keycloak, gitea, chromium]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
