# goreleaser release --snapshot --clean builds the archives into dist/ and publishes nothing.
version: 2
project_name: realmsync

before:
  hooks:
    - mkdir -p bin/completions
    - sh -c 'for shell in bash zsh fish; do go run ./cmd/realmsync completion $shell >bin/completions/realmsync.$shell; done'

builds:
  - main: ./cmd/realmsync
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - deploy/*/*
      - src: bin/completions/*
        dst: completions

checksum:
  name_template: SHA256SUMS
