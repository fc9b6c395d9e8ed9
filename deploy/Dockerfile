# From the repository's root: docker build -f deploy/Dockerfile -t spellwire:0.2.0 .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN CARGO_PROFILE_RELEASE_STRIP=symbols cargo build --release --locked -p spellwire-cli

# The C library of the same Debian release, and no shell.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /src/target/release/spellwire /usr/local/bin/spellwire
# A number, so that Kubernetes can check `runAsNonRoot`.
USER 65532:65532
EXPOSE 7777/udp 9100/tcp
ENTRYPOINT ["/usr/local/bin/spellwire"]
