# Build from the repository's root: docker build -f deploy/Dockerfile -t pdflake .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/pdflake && /opt/pdflake/bin/pip install --no-cache-dir -c constraints.txt ".[all]"

FROM python:3.11-slim-bookworm
# Debian drops superseded versions from its archive, so a pinned one would soon stop the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        tesseract-ocr tesseract-ocr-chi-sim tesseract-ocr-eng tesseract-ocr-osd tesseract-ocr-rus tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 pdflake \
    && install -d -o pdflake -g pdflake /data /data/inbox /data/lake /home/pdflake/.prefect
COPY --from=build /opt/pdflake /opt/pdflake
COPY deploy/pdflake.toml /data/pdflake.toml
COPY deploy/prefect.yaml /etc/pdflake/prefect.yaml
ENV PATH=/opt/pdflake/bin:$PATH \
    PDFLAKE_CONFIG=/data/pdflake.toml \
    PREFECT_SERVER_UI_STATIC_DIRECTORY=/home/pdflake/.prefect/ui \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    DO_NOT_TRACK=1
USER 1000:1000
WORKDIR /data
# tini reaps the parsers that a run kills.
ENTRYPOINT ["tini", "--"]
CMD ["pdflake", "serve"]
