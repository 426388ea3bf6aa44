# Allot on its own PostgreSQL and Temporal, with a mail catcher. Every port is on loopback.
#
#   printf 'ALLOT_ROOT_KEY=%s\nPOSTGRES_PASSWORD=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) > .env
#   docker compose up --wait
name: allot

services:
  allot:
    build: .
    ports: ["127.0.0.1:7700:7700"]
    env_file: [{path: .env, required: false}] # for the workspaces' secrets and other settings
    environment:
      DATABASE_URL: postgres://allot@postgres/allot?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD}
      TEMPORAL_ADDRESS: temporal:7233
      ALLOT_ROOT_KEY: ${ALLOT_ROOT_KEY:?put a random ALLOT_ROOT_KEY in .env}
      ALLOT_PUBLIC_URL: ${ALLOT_PUBLIC_URL:-http://127.0.0.1:7700}
      ALLOT_SMTP_URL: ${ALLOT_SMTP_URL:-smtp://mail:1025}
    depends_on:
      postgres: {condition: service_healthy}
      temporal-namespace: {condition: service_completed_successfully}
      mail: {condition: service_healthy}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17.6-alpine
    environment:
      POSTGRES_USER: allot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a random POSTGRES_PASSWORD in .env}
    command: [postgres, -c, max_connections=200]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the image's first-run set-up already answers on the socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, allot]
      interval: 5s
      retries: 20
    restart: unless-stopped

  # Creates Temporal's two databases, or brings their schemas up to date, and exits.
  temporal-schema:
    image: temporalio/admin-tools:1.30.1
    environment:
      SQL_PLUGIN: postgres12
      SQL_HOST: postgres
      SQL_PORT: "5432"
      SQL_USER: allot
      SQL_PASSWORD: ${POSTGRES_PASSWORD}
    entrypoint: [/bin/sh, -euc]
    command:
      - |
        prepare() {
          temporal-sql-tool --db "$$1" create
          temporal-sql-tool --db "$$1" setup-schema --version 0.0
          temporal-sql-tool --db "$$1" update-schema --schema-dir "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        prepare temporal temporal
        prepare temporal_visibility visibility
    depends_on:
      postgres: {condition: service_healthy}

  temporal:
    image: temporalio/server:1.30.1
    ports: ["127.0.0.1:7233:7233"]
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: allot
      POSTGRES_PWD: ${POSTGRES_PASSWORD}
      BIND_ON_IP: 0.0.0.0
      # The server needs this file even with nothing to set, and the image has none.
      DYNAMIC_CONFIG_FILE_PATH: /dev/null
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 5s
      retries: 40
    restart: unless-stopped

  # Creates the namespace "default" if it is missing, and exits.
  temporal-namespace:
    image: temporalio/admin-tools:1.30.1
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [/bin/sh, -euc]
    command:
      - |
        # The server opens its port a little before it can answer.
        for attempt in $$(seq 60); do
          temporal operator namespace describe --namespace default && exit
          temporal operator namespace create --namespace default --retention 24h || sleep 2
        done
        exit 1
    depends_on:
      temporal: {condition: service_healthy}

  temporal-ui:
    image: temporalio/ui:2.49.1
    ports: ["127.0.0.1:8233:8080"]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    depends_on:
      temporal: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/"]
      interval: 10s
    restart: unless-stopped

  mail:
    image: axllent/mailpit:v1.27.0
    ports: ["127.0.0.1:8025:8025"]
    healthcheck:
      test: [CMD, /mailpit, readyz]
      interval: 5s
    restart: unless-stopped

volumes:
  postgres:
