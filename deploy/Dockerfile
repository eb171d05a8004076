# The image that `cargo xtask dist` makes, for those who would rather build it with Docker:
#   docker build -f deploy/Dockerfile -t localhost/fetch-guard:0.1.0 .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package fetch-guard-agent --bin fetch-guard \
    && sh deploy/image-root.sh target/release/fetch-guard /image

FROM scratch
COPY --from=build /image /
ENV PATH=/usr/bin
USER 65534:65534
ENTRYPOINT ["/usr/bin/fetch-guard"]
CMD ["--help"]
