# Any NEWSVANE_* setting. Secret ones go into the Secret `newsvane`; see docs/deployment.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: newsvane-settings
data:
  NEWSVANE_BROKER: kafka:9092
  NEWSVANE_ENTITIES: /config/entities.csv
  NEWSVANE_WEB_HOST: 0.0.0.0
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: newsvane-files
data:
  entities.csv: |
    id,name,type,aliases
  feeds.txt: |
    # The feeds to poll, one address on each line.
