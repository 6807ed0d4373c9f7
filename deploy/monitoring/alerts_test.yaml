# promtool test rules alerts_test.yaml. A check with no exp_alerts expects silence.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: one replica stops
    interval: 1m
    input_series:
      - series: up{job="gpserver", instance="a"}
        values: 1x4 0x20
      - series: up{job="gpserver", instance="b"}
        values: 1x25
    alert_rule_test:
      - { eval_time: 8m, alertname: GpserverReplicaDown }
      - { eval_time: 15m, alertname: GpserverDown }
      - eval_time: 15m
        alertname: GpserverReplicaDown
        exp_alerts:
          - exp_labels: { severity: warning, job: gpserver, instance: a }
            exp_annotations: { summary: a does not answer. }

  - name: the last replica disappears
    interval: 1m
    input_series:
      - series: up{job="gpserver", instance="a"}
        values: 1x4 stale
    alert_rule_test:
      - { eval_time: 4m, alertname: GpserverDown }
      - eval_time: 8m
        alertname: GpserverDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No replica answers. }

  - name: a replica restarts once, and then again and again
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="gpserver", instance="a"}
        values: 1x4 2x4 3 4 5
    alert_rule_test:
      - { eval_time: 9m, alertname: GpserverRestarting }
      - eval_time: 12m
        alertname: GpserverRestarting
        exp_alerts:
          - exp_labels: { severity: warning, job: gpserver, instance: a }
            exp_annotations: { summary: a keeps restarting. }

  - name: the database goes away while no call comes
    interval: 1m
    input_series:
      - series: gpserver_http_requests_total{job="gpserver", instance="a", route="/readyz", status="200"}
        values: 0+20x10 200x10
      - series: gpserver_http_requests_total{job="gpserver", instance="a", route="/readyz", status="503"}
        values: 0x10 20+20x10
    alert_rule_test:
      - { eval_time: 10m, alertname: GpserverNotReady }
      - { eval_time: 20m, alertname: GpserverRefusingRequests }
      - eval_time: 15m
        alertname: GpserverNotReady
        exp_alerts:
          - exp_labels: { severity: critical, job: gpserver, instance: a }
            exp_annotations: { summary: a cannot reach the database. }

  - name: refusals rise from 1% to 20%
    interval: 1m
    input_series:
      - series: gpserver_http_requests_total{job="gpserver", instance="a", route="/models", status="201"}
        values: 0+100x40
      - series: gpserver_http_requests_total{job="gpserver", instance="a", route="/models", status="503"}
        values: 0+1x20 45+25x19
    alert_rule_test:
      - { eval_time: 20m, alertname: GpserverRefusingRequests }
      - eval_time: 35m
        alertname: GpserverRefusingRequests
        exp_alerts:
          - exp_labels: { severity: critical, job: gpserver }
            exp_annotations: { summary: Over 5% of calls are told to come back later. }

  - name: a single 500 is seen, and then forgotten
    interval: 1m
    input_series:
      - series: gpserver_http_requests_total{job="gpserver", instance="a", route="/models", status="500"}
        values: _x5 1x40
    alert_rule_test:
      - { eval_time: 4m, alertname: GpserverInternalErrors }
      - eval_time: 6m
        alertname: GpserverInternalErrors
        exp_alerts:
          - exp_labels: { severity: warning, job: gpserver }
            exp_annotations: { summary: A call or a fit met a fault in gpserver. }
      - { eval_time: 30m, alertname: GpserverInternalErrors }

  - name: fits fail for their input, and then for other causes
    interval: 1m
    input_series:
      - series: gpserver_fit_failures_total{job="gpserver", instance="a", cause="input"}
        values: 0+5x20
      - series: gpserver_fit_failures_total{job="gpserver", instance="a", cause="internal"}
        values: 0x10 1x10
      - series: gpserver_fit_failures_total{job="gpserver", instance="a", cause="lapsed"}
        values: 0x10 1x10
    alert_rule_test:
      - { eval_time: 10m, alertname: GpserverInternalErrors }
      - { eval_time: 10m, alertname: GpserverFitsKillReplicas }
      - eval_time: 12m
        alertname: GpserverInternalErrors
        exp_alerts:
          - exp_labels: { severity: warning, job: gpserver }
            exp_annotations: { summary: A call or a fit met a fault in gpserver. }
      - eval_time: 12m
        alertname: GpserverFitsKillReplicas
        exp_alerts:
          - exp_labels: { severity: warning, job: gpserver }
            exp_annotations: { summary: A fit failed because the replicas that ran it kept dying. }

  - name: each replica reports the one shared queue
    interval: 1m
    input_series:
      - series: gpserver_fit_queue_depth{job="gpserver", instance="a"}
        values: 15x20 30x20
      - series: gpserver_fit_queue_depth{job="gpserver", instance="b"}
        values: 15x20 30x20
    alert_rule_test:
      - { eval_time: 20m, alertname: GpserverFitsQueueing }
      - eval_time: 40m
        alertname: GpserverFitsQueueing
        exp_alerts:
          - exp_labels: { severity: warning, job: gpserver }
            exp_annotations: { summary: Over 20 fits have been waiting for a replica. }

  - name: predictions slow down
    interval: 1m
    input_series:
      - series: gpserver_predict_duration_seconds_bucket{job="gpserver", instance="a", le="0.98415"}
        values: 0+90x20 1800x30
      - series: gpserver_predict_duration_seconds_bucket{job="gpserver", instance="a", le="2.95245"}
        values: 0+100x50
      - series: gpserver_predict_duration_seconds_bucket{job="gpserver", instance="a", le="+Inf"}
        values: 0+100x50
    alert_rule_test:
      - { eval_time: 20m, alertname: GpserverSlowPredictions }
      - eval_time: 45m
        alertname: GpserverSlowPredictions
        exp_alerts:
          - exp_labels: { severity: warning, job: gpserver }
            exp_annotations: { summary: Most predictions take over a second. }

  - name: models are rebuilt with memory to spare, and then without
    interval: 1m
    input_series:
      - series: gpserver_factorisations_total{job="gpserver", instance="a"}
        values: 0+30x90
      - series: gpserver_memory_used_bytes{job="gpserver", instance="a"}
        values: 20x45 95x45
      - series: gpserver_memory_budget_bytes{job="gpserver", instance="a"}
        values: 100x90
    alert_rule_test:
      - { eval_time: 45m, alertname: GpserverCacheTooSmall }
      - eval_time: 80m
        alertname: GpserverCacheTooSmall
        exp_alerts:
          - exp_labels: { severity: warning, job: gpserver, instance: a }
            exp_annotations: { summary: "a is short of memory, and keeps rebuilding models." }
