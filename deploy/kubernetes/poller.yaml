# Exactly one: two would poll every feed twice. It serves nothing, so it has no probe.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: newsvane-poller
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: newsvane-poller}
  template:
    metadata:
      labels: {app: newsvane-poller}
    spec:
      automountServiceAccountToken: false
      # They would set NEWSVANE_* variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: poller
          image: newsvane:0.1.0
          args: [feed, --follow, /config/feeds.txt]
          envFrom:
            - configMapRef: {name: newsvane-settings}
            - secretRef: {name: newsvane}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
      volumes:
        - {name: config, configMap: {name: newsvane-files}}
        - {name: data, persistentVolumeClaim: {claimName: newsvane-poller}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: newsvane-poller
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
