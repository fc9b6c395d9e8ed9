# Keeps a tenth of the fleet ready for new matches.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: spellwire
spec:
  fleetName: spellwire
  policy:
    type: Buffer
    buffer:
      bufferSize: 10%
      minReplicas: 4
      maxReplicas: 1200
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
