# Workers keep their state in Kafka, so they need no disk and no lasting name.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: newsvane-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: newsvane-worker}
  template:
    metadata:
      labels: {app: newsvane-worker}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "6066"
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
        - name: worker
          image: newsvane:0.1.0
          args: [worker]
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
          ports:
            - {name: http, containerPort: 6066}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 36
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
      volumes:
        - {name: config, configMap: {name: newsvane-files}}
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: newsvane
spec:
  selector: {app: newsvane-worker}
  ports:
    - {name: http, port: 6066, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: newsvane-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: newsvane-worker}
