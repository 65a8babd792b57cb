# The health of the pipeline. Alerts about the news itself are on the topic newsvane.alerts.
groups:
  - name: newsvane
    rules:
      - alert: NewsvaneDown
        expr: absent(up{job="newsvane"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker answers. Articles wait in Kafka.

      - alert: NewsvaneWorkerNotReady
        expr: newsvane_ready == 0 or up{job="newsvane"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A worker is down, recovering or stuck. Its /readyz and its log say why.

      - alert: NewsvaneRebalancing
        expr: increase(newsvane_recoveries_total[15m]) > 5
        labels: {severity: warning}
        annotations:
          summary: Partitions keep moving. Look for a worker that restarts or is short of CPU.

      - alert: NewsvaneFallingBehind
        expr: sum(newsvane_consumer_lag) > 10000 and sum(deriv(newsvane_consumer_lag[10m])) >= 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The backlog is large and not shrinking. Add workers, up to one for each partition.

      - alert: NewsvaneSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(newsvane_latency_seconds_bucket[5m]))) > 30
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Articles take over 30 s to reach the sentiment topic.

      - alert: NewsvaneNoArticles
        expr: (sum(rate(newsvane_articles_total[1h])) or vector(0)) == 0 and on () newsvane_ready == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Workers are ready but no article arrives. Check the poller and your producers.

      - alert: NewsvaneManyRejections
        expr: >
          sum(rate(newsvane_rejected_total[15m]))
          > 0.1 * (sum(rate(newsvane_articles_total[15m])) or vector(0))
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: Over one record is rejected for every ten scored. The rejected topic has the reasons.

      - alert: NewsvaneChangeRefused
        expr: increase(newsvane_reloads_total{result="refused"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: An edited watchlist or dictionary is broken. The worker's log names the line.

      # Every worker reports all feeds, hence max and not sum.
      - alert: NewsvaneFeedsFailing
        expr: max(newsvane_feeds{state="failing"}) > 0.25 * sum(max by (state) (newsvane_feeds))
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Over a quarter of the feeds fail. Newsvane's dashboard lists them with the causes.
