# TAGS adds the suites that need more programs: gitea (with kustomize and actionlint) and chromium.
TAGS ?=
WITH_KEYCLOAK = go run ./internal/cmd/withkeycloak

.PHONY: build test test-full lint golden baselines demo bench

build:
	go build -o bin/realmsync ./cmd/realmsync

test:
	$(WITH_KEYCLOAK) go test -count=1 -timeout 14m -tags 'keycloak $(TAGS)' $(TESTFLAGS) ./...

test-full:
	REALMSYNC_TEST_FULL=1 $(WITH_KEYCLOAK) -versions all go test -count=1 -timeout 3h -tags 'keycloak $(TAGS)' $(TESTFLAGS) ./...

lint:
	golangci-lint run ./...
	go vet -tags 'keycloak gitea chromium' ./...

golden:
	$(WITH_KEYCLOAK) go test -tags keycloak ./golden -update
	go test ./pkg/check -run Docs -update

baselines:
	$(WITH_KEYCLOAK) -versions all go run ./internal/cmd/baseline
	go run ./internal/cmd/recordschema pkg/check/schemas

demo:
	go run ./internal/cmd/demo

bench:
	go run ./internal/cmd/bench $(BENCHFLAGS)
