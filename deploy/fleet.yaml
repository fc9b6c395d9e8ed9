# Servers that each wait for one match. docs/fleets.md makes the two secrets.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: spellwire
spec:
  # The autoscaler sets `replicas`. A number here would reset it on every `kubectl apply`.
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      # SIGTERM cuts a match short, so no node is drained under one.
      eviction:
        safe: Never
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9100"
            prometheus.io/path: /metrics
        spec:
          securityContext:
            fsGroup: 65532
          containers:
            - name: spellwire
              image: registry.example/spellwire:0.2.0
              args:
                - serve
                - --agones
                - --listen=0.0.0.0:7777
                - --cert=/secrets/tls/tls.crt
                - --key=/secrets/tls/tls.key
                - --join-key=/secrets/join/join.key
                - --metrics=0.0.0.0:9100
                # The embedded rules never end a fight. An allocation can give another length.
                - --fight-seconds=600
                - --json
              # Not one of the GameServer's ports, which are opened on the node.
              ports:
                - name: metrics
                  containerPort: 9100
                  protocol: TCP
              # For 100 players. A CPU limit would pause the server in the middle of a tick.
              resources:
                requests:
                  cpu: 200m
                  memory: 64Mi
                limits:
                  memory: 256Mi
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
              volumeMounts:
                - name: tls
                  mountPath: /secrets/tls
                  readOnly: true
                - name: join
                  mountPath: /secrets/join
                  readOnly: true
          volumes:
            - name: tls
              secret:
                secretName: spellwire-tls
                defaultMode: 288 # 0440
            - name: join
              secret:
                secretName: spellwire-join
                defaultMode: 288 # 0440
