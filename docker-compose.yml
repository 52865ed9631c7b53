# One server on PostgreSQL. `--profile replicas` adds a second, and nginx in front of both.
# `--profile workers` adds workers, as many as `--scale worker=N` says.
# Copy deploy/example.env to .env first; setup.md has the rest.
name: roundtable

x-hardened: &hardened
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # nginx holds request bodies here, and a guest's words must not reach a disk.
  tmpfs: ["/tmp:size=512m,mode=1777"]
  # Unlike the default driver, this one rotates.
  logging: { driver: local }

x-server: &server
  <<: *hardened
  build:
    context: .
    args:
      LOCAL_MODELS: ${LOCAL_MODELS:-on}
  env_file:
    - { path: .env, required: false }
  environment:
    DATABASE_URL: postgresql://roundtable:${POSTGRES_PASSWORD:?see deploy/example.env}@db/roundtable
    ROUNDTABLE_SECRET_KEY: ${ROUNDTABLE_SECRET_KEY:?see deploy/example.env}
    # A .env that also serves outside Docker may name another folder.
    ROUNDTABLE_DATA_DIR: /data
    ROUNDTABLE_TRUSTED_PROXIES: 172.29.87.10,${ROUNDTABLE_TRUSTED_PROXIES:-}
  volumes: ["data:/data"]
  depends_on:
    db: { condition: service_healthy }
  stop_grace_period: 30s

services:
  db:
    image: postgres:17-bookworm
    restart: unless-stopped
    logging: { driver: local }
    environment:
      POSTGRES_USER: roundtable
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see deploy/example.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the temporary server of the first start answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=roundtable]
      interval: 5s
      start_period: 60s

  app:
    <<: *server
    ports: ["${APP_ADDRESS:-127.0.0.1:8000}:8000"]
    networks:
      default: { ipv4_address: 172.29.87.11 }

  app2:
    <<: *server
    profiles: [replicas]
    networks:
      default: { ipv4_address: 172.29.87.12 }

  worker:
    <<: *server
    profiles: [workers]
    command: [worker]
    # The image's check asks for /readyz, and a worker has no port.
    healthcheck: { disable: true }

  proxy:
    <<: *hardened
    profiles: [replicas]
    image: nginx:stable-alpine
    user: nginx
    # The image's own entry point only rewrites a configuration that is not used here.
    entrypoint: [nginx, -e, stderr, -g, "daemon off;"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    ports: ["${PROXY_ADDRESS:-127.0.0.1:8080}:8080"]
    networks:
      default: { ipv4_address: 172.29.87.10 }
    depends_on:
      app: { condition: service_healthy }
      app2: { condition: service_healthy }
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s

networks:
  # Addresses are fixed because the servers trust the proxy by its address, and because nginx
  # looks a name up only once, so it would lose a replica that was recreated.
  default:
    ipam:
      config:
        - { subnet: 172.29.87.0/24, gateway: 172.29.87.1, ip_range: 172.29.87.128/25 }

volumes:
  data:
  postgres:
