# Three replicas behind nginx, on one PostgreSQL. docs/deployment.md says how to start them.
name: gpserver

x-replica: &replica
  build: ../..
  environment:
    GPSERVER_STORE: postgres://gpserver@postgres/gpserver?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    GPSERVER_API_KEYS: ${GPSERVER_API_KEYS:?set GPSERVER_API_KEYS in .env}
  depends_on:
    postgres: { condition: service_healthy }
  networks: [front, back]
  mem_limit: ${REPLICA_MEMORY:-2g} # gpserver keeps to 75% of it
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 100s # open requests get 90 s

services:
  # Each replica is a service of its own, so that they can be replaced one at a time.
  gpserver1: *replica
  gpserver2: *replica
  gpserver3: *replica

  proxy:
    image: nginx:1.30-alpine
    ports: ["${PUBLISH:-127.0.0.1:8080}:8080"]
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./replicas.conf:/etc/nginx/replicas.conf:ro
    depends_on:
      gpserver1: { condition: service_healthy }
      gpserver2: { condition: service_healthy }
      gpserver3: { condition: service_healthy }
    networks: [front]
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: gpserver
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that first sets up the database answers on the socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gpserver]
      interval: 5s
      start_period: 1m
    networks: [back]
    restart: unless-stopped
    stop_grace_period: 1m

networks:
  front:
  back: { internal: true }

volumes:
  postgres:
