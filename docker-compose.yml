# See docs/deployment.md. Every port is published on loopback only.
name: newsvane

x-newsvane: &newsvane
  build:
    context: .
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    kafka:
      condition: service_healthy

x-worker: &worker
  <<: *newsvane
  command: [worker]
  environment:
    NEWSVANE_BROKER: kafka:19092
    NEWSVANE_ENTITIES: /config/entities.csv
    NEWSVANE_WEB_HOST: 0.0.0.0
    NEWSVANE_WEB_TOKEN: ${NEWSVANE_WEB_TOKEN:?set it to a secret, which the dashboard will ask for}
  volumes:
    # The folder, not the file: an editor replaces the file, and a mounted file would stay the old one.
    - ./deploy/config:/config:ro
  tmpfs: ["/data:uid=10001", /tmp]
  stop_grace_period: 20s
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:6066/readyz')"]
    interval: 15s
    timeout: 10s
    start_period: 2m

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 30s
      timeout: 20s
      start_period: 1m

  # A worker like the others, but the one with the published port. Any worker answers for every entity.
  web:
    <<: *worker
    ports: ["127.0.0.1:6066:6066"]

  # More of them: docker compose up -d --scale worker=3
  worker: *worker

  poller:
    <<: *newsvane
    command: [feed, --follow, /config/feeds.txt]
    environment:
      NEWSVANE_BROKER: kafka:19092
    volumes:
      - ./deploy/config:/config:ro
      - poller:/data
    tmpfs: [/tmp]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      # Read-only, with both ways to log in turned off.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/newsvane.json
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
    depends_on: [prometheus]

volumes:
  kafka:
  poller:
  prometheus:
