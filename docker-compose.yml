# Allot on its own PostgreSQL and Temporal, with a mail catcher. Every port is on loopback.
#
#   printf 'ALLOT_ROOT_KEY=%s\nPOSTGRES_PASSWORD=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) > .env
#   docker compose up --wait
name: allot

services:
  allot:
    build: .
    ports: ["127.0.0.1:7700:7700"]
    env_file: [{path: .env, required: false}] # for ALLOT_SECRET_* and other settings
    environment:
      DATABASE_URL: postgres://allot@postgres/allot?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD}
      TEMPORAL_ADDRESS: temporal:7233
      ALLOT_ROOT_KEY: ${ALLOT_ROOT_KEY:?put a random ALLOT_ROOT_KEY in .env}
      ALLOT_PUBLIC_URL: ${ALLOT_PUBLIC_URL:-http://127.0.0.1:7700}
      ALLOT_SMTP_URL: ${ALLOT_SMTP_URL:-smtp://mail:1025}
    depends_on:
      postgres: {condition: service_healthy}
      temporal: {condition: service_healthy}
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

  temporal:
    image: temporalio/auto-setup:1.29.6
    ports: ["127.0.0.1:7233:7233"]
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: allot
      POSTGRES_PWD: ${POSTGRES_PASSWORD}
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --address, "temporal:7233", --namespace, default]
      interval: 5s
      retries: 40
    restart: unless-stopped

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
