# Takes one ready server for a match: kubectl create -f deploy/allocation.yaml -o yaml
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: spellwire
  scheduling: Packed
  metadata:
    annotations:
      # A matchmaker adds an id of its own for each match. Without one, the server's name is the id.
      # spellwire/match: duel-81
      spellwire/fight-seconds: "300"
