# The builder runs on this machine's processor and cross-compiles, so --platform needs no emulation.
ARG BUILDER=golang:1.26
FROM --platform=$BUILDPLATFORM $BUILDER AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY api api
COPY cmd cmd
COPY internal internal
ARG TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /gpserver ./cmd/gpserver \
 && mkdir -p /volume/data

FROM scratch
# The certificates let sslmode=verify-full check a hosted PostgreSQL.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /volume/ /
COPY --from=build /gpserver /gpserver
USER 65532:65532
# The default store, gpserver.db, is in the working folder.
WORKDIR /data
VOLUME /data
ENV GPSERVER_LISTEN=:8080
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=6s --start-period=1m CMD ["/gpserver", "healthcheck"]
ENTRYPOINT ["/gpserver"]
