# For matches on this machine: list the HTTP port of each.
global:
  scrape_interval: 15s # no longer: the rules take rates over a minute
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: earshot
    static_configs:
      - targets: ["127.0.0.1:7460"]
