# A Prefect server and worker, PostgreSQL and the dashboard. Every port is published on loopback only.
#   INBOX=/path/to/pdfs POSTGRES_PASSWORD=... docker compose -f deploy/compose.yaml up --build
# Prefect's login is pdflake:PASSWORD, where that is PREFECT_PASSWORD or else POSTGRES_PASSWORD.
name: pdflake

x-pdflake: &pdflake
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped

services:
  prefect:
    <<: *pdflake
    command: [prefect, server, start, --host, 0.0.0.0]
    environment:
      PREFECT_SERVER_API_AUTH_STRING: &login pdflake:${PREFECT_PASSWORD:-${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}}
      PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS: none
      PREFECT_SERVER_UI_API_URL: /api
      # With leases in memory, a run that dies with this server would hold its slot for good, and cancel every later one.
      PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE: prefect.server.concurrency.lease_storage.filesystem
    ports: ["127.0.0.1:4200:4200"]
    volumes: ["prefect:/home/pdflake/.prefect"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:4200/api/health')"]
      interval: 5s
      start_period: 2m

  worker:
    <<: *pdflake
    command: [prefect, worker, start, --pool, pdflake, --type, process, --install-policy, never]
    environment:
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: *login
      PDFLAKE_LOAD__TO: postgresql://pdflake@postgres/pdflake
      PDFLAKE_NOTIFY__TO: ${PDFLAKE_NOTIFY__TO:-}
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: &data
      - ${INBOX:?set INBOX to the folder of PDFs}:/data/inbox:ro
      - ./pdflake.toml:/data/pdflake.toml:ro
      - lake:/data/lake
    depends_on:
      prefect: { condition: service_healthy }
      postgres: { condition: service_healthy }

  # Registers the schedule and exits. It fails, and is started again, until the worker has made its pool.
  register:
    <<: *pdflake
    command: [prefect, --no-prompt, deploy, --prefect-file, /etc/pdflake/prefect.yaml, --all]
    restart: on-failure
    environment:
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: *login
    depends_on: [worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: pdflake
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, pdflake]
      interval: 5s

  dashboard:
    <<: *pdflake
    # There is no lake until the first run.
    command: [sh, -c, "until [ -d /data/lake/documents ]; do sleep 5; done; exec pdflake dashboard --host 0.0.0.0"]
    environment:
      # Behind a proxy, set this to the name that people type.
      PDFLAKE_DASHBOARD__ALLOWED_HOSTS: dashboard ${PDFLAKE_DASHBOARD__ALLOWED_HOSTS:-}
    ports: ["127.0.0.1:8501:8501"]
    volumes: *data

volumes:
  lake:
  postgres:
  prefect:
