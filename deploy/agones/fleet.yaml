apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: earshot
spec:
  # No replicas: the autoscaler owns that number.
  scheduling: Packed
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
  template:
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, protocol: UDP, containerPort: 7460}
      health: {initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 3}
      counters:
        players: {count: 0, capacity: 64}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: earshot
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7460"
        spec:
          terminationGracePeriodSeconds: 70 # above the drain
          securityContext:
            fsGroup: 7460
            seccompProfile: {type: RuntimeDefault}
          containers:
            # No livenessProbe: Agones adds its own.
            - name: earshot
              image: earshot-keep:1 # built with level.Dockerfile, and pushed where the cluster can pull it
              args: [--agones]
              env:
                # Every server has the same key, so a token has to name the one that it is for.
                - name: EARSHOT_MATCH
                  valueFrom:
                    fieldRef: {fieldPath: metadata.name}
                - {name: EARSHOT_KEY_FILE, value: /etc/earshot/earshot.key}
                - {name: EARSHOT_MAX_CLIENTS, value: "64"}
                - {name: EARSHOT_THREADS, value: "1"}
                - {name: EARSHOT_INSPECTOR, value: "off"}
                - {name: EARSHOT_LOG_FORMAT, value: json}
                - {name: EARSHOT_DRAIN_SECONDS, value: "60"}
                - {name: EARSHOT_END_WHEN_EMPTY_SECONDS, value: "120"}
              resources:
                # No limit on CPU: a throttled process is held for several ticks at a time.
                requests: {cpu: "1", memory: 512Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: key, mountPath: /etc/earshot, readOnly: true}
          volumes:
            - name: key
              secret: {secretName: earshot-key, defaultMode: 288} # 0440
