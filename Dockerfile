FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -trimpath \
    -ldflags "-s -w -X github.com/valkeyoperator/valkey-operator/internal/version.stamp=$VERSION" \
    -o /valkey-operator ./cmd/valkey-operator

# The operator needs no system certificates: it trusts only its service account's CA and each cluster's ca.crt.
FROM scratch
COPY --from=build /valkey-operator /valkey-operator
COPY LICENSE /LICENSE
USER 65532:65532
ENTRYPOINT ["/valkey-operator"]
