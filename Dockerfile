FROM golang:1.26.8-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 go build -trimpath -o /allot \
    -ldflags "-s -w -X $(go list -m)/internal/server.release=$VERSION" ./cmd/allot

# Alpine brings the root certificates, and the wget of the health check.
FROM alpine:3.22.1
COPY --from=build /allot /usr/local/bin/allot
USER 65532:65532
ENV ALLOT_LISTEN=:7700
EXPOSE 7700
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:7700/readyz"]
ENTRYPOINT ["allot"]
CMD ["serve"]
