# For `promtool test rules`. Each rule has a server that sets it off, and others that come close.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 15s

tests:
  - name: down, but not for a restart or for another job
    interval: 15s
    input_series:
      - {series: 'up{job="earshot", instance="gone"}', values: 1 0x20}
      - {series: 'up{job="earshot", instance="restarted"}', values: 1x7 0 0 1x10}
      - {series: 'up{job="other", instance="foreign"}', values: 0x20}
    alert_rule_test:
      - eval_time: 2m15s
        alertname: EarshotDown
        exp_alerts:
          - exp_labels: {severity: critical, job: earshot, instance: gone}
            exp_annotations: {summary: gone does not answer. Its last log line says why it stopped.}

  - name: stopped ticks, but not while loading, once ended or after a restart
    interval: 15s
    input_series:
      - {series: 'earshot_ticks_total{instance="stuck"}', values: 0+450x4 1800x8}
      - {series: 'earshot_state{instance="stuck", state="ended"}', values: 0x12}
      - {series: 'earshot_ticks_total{instance="ended"}', values: 0+450x4 1800x8}
      - {series: 'earshot_state{instance="ended", state="ended"}', values: 0x4 1x8}
      - {series: 'earshot_ticks_total{instance="loading"}', values: 0x12}
      - {series: 'earshot_ticks_total{instance="restarted"}', values: 0+450x6 0 0+450x4}
    alert_rule_test:
      - eval_time: 2m15s
        alertname: EarshotTicksStopped
        exp_alerts:
          - exp_labels: {severity: critical, instance: stuck}
            exp_annotations: {summary: "stuck answers, but its match stands still. Restart it."}

  - name: late ticks, but not a few, one hiccup, or while loading
    interval: 15s
    input_series:
      - {series: 'earshot_ticks_total{instance="slow"}', values: 0+450x12}
      - {series: 'earshot_late_ticks_total{instance="slow"}', values: 0+45x12}
      - {series: 'earshot_skipped_ticks_total{instance="slow"}', values: 0x12}
      - {series: 'earshot_ticks_total{instance="few"}', values: 0+450x12}
      - {series: 'earshot_late_ticks_total{instance="few"}', values: 0+18x12}
      - {series: 'earshot_skipped_ticks_total{instance="few"}', values: 0x12}
      - {series: 'earshot_ticks_total{instance="hiccup"}', values: 0+450x12}
      - {series: 'earshot_late_ticks_total{instance="hiccup"}', values: 0x4 30x7}
      - {series: 'earshot_skipped_ticks_total{instance="hiccup"}', values: 0x12}
      - {series: 'earshot_ticks_total{instance="loading"}', values: 0x12}
      - {series: 'earshot_late_ticks_total{instance="loading"}', values: 0x12}
      - {series: 'earshot_skipped_ticks_total{instance="loading"}', values: 0x12}
    alert_rule_test:
      - {eval_time: 30s, alertname: EarshotLateTicks, exp_alerts: []}
      - eval_time: 1m45s
        alertname: EarshotLateTicks
        exp_alerts:
          - exp_labels: {severity: critical, instance: slow}
            exp_annotations:
              summary: >-
                slow finishes 10% of its ticks late, or not at all.
                earshot_tick_phase_seconds_total shows where the time goes.

  - name: few late ticks, each of which takes seconds
    interval: 15s
    input_series:
      - {series: 'earshot_ticks_total{instance="stalling"}', values: 0+226x12}
      - {series: 'earshot_late_ticks_total{instance="stalling"}', values: 0+1x12}
      - {series: 'earshot_skipped_ticks_total{instance="stalling"}', values: 0+224x12}
    alert_rule_test:
      - eval_time: 1m45s
        alertname: EarshotLateTicks
        exp_alerts:
          - exp_labels: {severity: critical, instance: stalling}
            exp_annotations:
              summary: >-
                stalling finishes 50% of its ticks late, or not at all.
                earshot_tick_phase_seconds_total shows where the time goes.

  - name: lasting strain, but not one firefight
    interval: 1m
    input_series:
      - {series: 'earshot_strain{instance="small"}', values: 1 2 3 1 1 2 1}
      - {series: 'earshot_strain{instance="firefight"}', values: 0 0 0 5 4 2 1}
    alert_rule_test:
      - eval_time: 6m
        alertname: EarshotShedding
        exp_alerts:
          - exp_labels: {severity: warning, instance: small}
            exp_annotations:
              summary: small keeps time only by leaving work undone. Give it more CPU or a smaller match.

  - name: dropped datagrams, but not a few
    interval: 15s
    input_series:
      - {series: 'earshot_received_datagrams_total{instance="full"}', values: 0+1000x12}
      - {series: 'earshot_socket_drops_total{instance="full"}', values: 0+20x12}
      - {series: 'earshot_received_datagrams_total{instance="few"}', values: 0+1000x12}
      - {series: 'earshot_socket_drops_total{instance="few"}', values: 0+5x12}
    alert_rule_test:
      - eval_time: 3m
        alertname: EarshotSocketDrops
        exp_alerts:
          - exp_labels: {severity: warning, instance: full}
            exp_annotations: {summary: full loses datagrams before it reads them. Raise net.core.rmem_max.}

  - name: full for long, but not once
    interval: 1m
    input_series:
      - {series: 'earshot_refusals_total{instance="busy", reason="server_full"}', values: 1+1x15}
      - {series: 'earshot_refusals_total{instance="once", reason="server_full"}', values: 1x8 9x6}
      - {series: 'earshot_refusals_total{instance="other", reason="flooding"}', values: 1+1x15}
    alert_rule_test:
      - eval_time: 12m
        alertname: EarshotFull
        exp_alerts:
          - exp_labels: {severity: warning, instance: busy, reason: server_full}
            exp_annotations: {summary: "busy is full, and clients are still being sent to it."}

  - name: more refused than admitted, but not a few strangers or an idle server
    interval: 1m
    input_series:
      - {series: 'earshot_refusals_total{instance="rekeyed", reason="token_invalid"}', values: 1+5x15}
      - {series: 'earshot_refusals_total{instance="rekeyed", reason="token_expired"}', values: 3x15}
      - {series: 'earshot_joins_total{instance="rekeyed"}', values: 40x15}
      - {series: 'earshot_refusals_total{instance="popular", reason="token_invalid"}', values: 1+5x15}
      - {series: 'earshot_joins_total{instance="popular"}', values: 0+20x15}
    alert_rule_test:
      - eval_time: 12m
        alertname: EarshotRefusesClients
        exp_alerts:
          - exp_labels: {severity: warning, instance: rekeyed, reason: token_invalid}
            exp_annotations:
              summary: rekeyed refuses more clients for token_invalid than it admits. Check the keys, clocks and versions.

  - name: a failed recording, but not one long ago
    interval: 1m
    input_series:
      - {series: 'earshot_recording_failures_total{instance="now"}', values: 0x12 1x2}
      - {series: 'earshot_recording_failures_total{instance="before"}', values: 0 1x14}
    alert_rule_test:
      - eval_time: 14m
        alertname: EarshotRecordingFailed
        exp_alerts:
          - exp_labels: {severity: warning, instance: now}
            exp_annotations: {summary: now plays on without its recording. Its log says why.}
