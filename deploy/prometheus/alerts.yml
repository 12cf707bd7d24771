groups:
  - name: earshot
    rules:
      - alert: EarshotDown
        expr: up{job="earshot"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Its last log line says why it stopped."

      - alert: EarshotTicksStopped
        # A server that is still loading has run none, and one that has ended is waiting for Agones.
        expr: >-
          rate(earshot_ticks_total[1m]) == 0 and earshot_ticks_total > 0
          unless ignoring (state) earshot_state{state="ended"} == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} answers, but its match stands still. Restart it."

      - alert: EarshotLateTicks
        # Of all that fell due: one tick that takes seconds is late once, and has many skipped behind it.
        expr: >-
          (rate(earshot_late_ticks_total[1m]) + rate(earshot_skipped_ticks_total[1m]))
          / (rate(earshot_ticks_total[1m]) + rate(earshot_skipped_ticks_total[1m])) > 0.05
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }} finishes {{ $value | humanizePercentage }} of its ticks late, or not at all.
            earshot_tick_phase_seconds_total shows where the time goes.

      - alert: EarshotShedding
        expr: earshot_strain > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps time only by leaving work undone. Give it more CPU or a smaller match."

      - alert: EarshotSocketDrops
        expr: rate(earshot_socket_drops_total[1m]) / rate(earshot_received_datagrams_total[1m]) > 0.01
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} loses datagrams before it reads them. Raise net.core.rmem_max."

      - alert: EarshotFull
        expr: rate(earshot_refusals_total{reason="server_full"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is full, and clients are still being sent to it."

      - alert: EarshotRefusesClients
        # Strangers are refused all the time. Refusing more than are admitted points to the operator's own side.
        expr: >-
          rate(earshot_refusals_total{reason=~"token_(invalid|expired|for_another_match)|wrong_revision"}[5m])
          > ignoring (reason) group_left rate(earshot_joins_total[5m])
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} refuses more clients for {{ $labels.reason }} than it admits.
            Check the keys, clocks and versions.

      - alert: EarshotRecordingFailed
        expr: increase(earshot_recording_failures_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} plays on without its recording. Its log says why."
