global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: newsvane
    # Compose gives a service one DNS record for each container, so new workers are found.
    dns_sd_configs:
      - names: [web, worker]
        type: A
        port: 6066
        refresh_interval: 15s
