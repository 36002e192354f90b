# docker build --build-arg VERSION="$(git describe --tags --always)" --tag realmsync .
FROM --platform=$BUILDPLATFORM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -buildvcs=false -ldflags "-s -w -X main.version=$VERSION" -o /realmsync ./cmd/realmsync

FROM alpine:3.22
# A checkout that a CI runner or a volume provides belongs to another user.
RUN apk add --no-cache ca-certificates git openssh-client \
    && git config --system safe.directory '*' \
    && adduser -D -u 65532 realmsync
COPY --from=build /realmsync /usr/local/bin/realmsync
USER 65532
WORKDIR /work
ENTRYPOINT ["realmsync"]
