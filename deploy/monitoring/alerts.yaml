# Prometheus rules for replicas that are scraped as the job "gpserver". docs/monitoring.md says what to do about each.
groups:
  - name: gpserver
    rules:
      - alert: GpserverDown
        expr: absent(up{job="gpserver"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica answers.

      - alert: GpserverReplicaDown
        expr: up{job="gpserver"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: GpserverRestarting
        expr: changes(process_start_time_seconds{job="gpserver"}[30m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps restarting."

      - alert: GpserverNotReady
        expr: |
          sum by (job, instance) (rate(gpserver_http_requests_total{route="/readyz", status="503"}[2m]))
            / sum by (job, instance) (rate(gpserver_http_requests_total{route="/readyz"}[2m])) > 0.5
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database."

      - alert: GpserverRefusingRequests
        expr: |
          sum by (job) (rate(gpserver_http_requests_total{route!~"/healthz|/readyz|/metrics", status=~"429|503"}[5m]))
            / sum by (job) (rate(gpserver_http_requests_total{route!~"/healthz|/readyz|/metrics"}[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 5% of calls are told to come back later.

      # A status has no series until its first request, which increase() would miss.
      - alert: GpserverInternalErrors
        expr: |
          sum by (job) (
            increase(gpserver_http_requests_total{status="500"}[15m]) > 0
            or (gpserver_http_requests_total{status="500"} unless gpserver_http_requests_total offset 15m)
            or increase(gpserver_fit_failures_total{cause="internal"}[15m]) > 0
          )
        labels: { severity: warning }
        annotations:
          summary: A call or a fit met a fault in gpserver.

      - alert: GpserverFitsKillReplicas
        expr: sum by (job) (increase(gpserver_fit_failures_total{cause="lapsed"}[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A fit failed because the replicas that ran it kept dying.

      - alert: GpserverFitsQueueing
        expr: max by (job) (gpserver_fit_queue_depth) > 20
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over 20 fits have been waiting for a replica.

      - alert: GpserverSlowPredictions
        expr: histogram_quantile(0.5, sum by (job, le) (rate(gpserver_predict_duration_seconds_bucket[5m]))) > 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most predictions take over a second.

      - alert: GpserverCacheTooSmall
        expr: |
          rate(gpserver_factorisations_total[15m]) > 0.1
            and gpserver_memory_used_bytes / gpserver_memory_budget_bytes > 0.7
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is short of memory, and keeps rebuilding models."
