apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: earshot
spec:
  fleetName: earshot
  policy:
    type: Buffer
    # Keep as many servers ready as matches may begin while a new one starts.
    buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 20}
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 10}
