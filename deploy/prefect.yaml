# The nightly job on a work pool named pdflake. PDFLAKE_CONFIG is the settings file's absolute path on the worker:
#   PDFLAKE_CONFIG=/data/pdflake.toml prefect --no-prompt deploy --prefect-file deploy/prefect.yaml --all
# Secrets stay out of this file, because Prefect stores it. Give PDFLAKE_LOAD__TO to the worker.
# Start a server of your own with its leases on disk, or a run that dies with it holds its slot for good:
#   PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE=prefect.server.concurrency.lease_storage.filesystem prefect server start
# Its API can set a worker's command, so give it PREFECT_SERVER_API_AUTH_STRING, and its clients PREFECT_API_AUTH_STRING.
name: pdflake

# pdflake is installed where the worker runs, so there is no code to build or fetch.
build: null
push: null
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: /

deployments:
  - name: nightly
    entrypoint: pdflake.flows.scheduled_flow.scheduled
    parameters:
      config: "{{ $PDFLAKE_CONFIG }}"
    # On a work pool the schedule is this one, not that of the [serve] section.
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC
    concurrency_limit:
      limit: 1
      collision_strategy: CANCEL_NEW
    work_pool:
      name: pdflake
