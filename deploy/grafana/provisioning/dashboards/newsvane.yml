apiVersion: 1
providers:
  - name: Newsvane
    type: file
    options:
      path: /etc/grafana/dashboards
