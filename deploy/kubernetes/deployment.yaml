apiVersion: apps/v1
kind: Deployment
metadata:
  name: gpserver
spec:
  replicas: 3
  minReadySeconds: 5
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      terminationGracePeriodSeconds: 110 # the shutdown delay, and then 90 s for open requests
      automountServiceAccountToken: false
      enableServiceLinks: false # they would be named GPSERVER_*, like the settings
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: gpserver }
      containers:
        - name: gpserver
          image: gpserver
          ports:
            - { name: http, containerPort: 8080 }
          env:
            # A pod goes on getting requests until every node has seen that it is ending.
            - { name: GPSERVER_SHUTDOWN_DELAY, value: 10s }
            # Naming these two stops a pod that lacks one, which would otherwise start on a store of its own.
            - name: GPSERVER_STORE
              valueFrom:
                secretKeyRef: { name: gpserver, key: GPSERVER_STORE }
            - name: GPSERVER_API_KEYS
              valueFrom:
                secretKeyRef: { name: gpserver, key: GPSERVER_API_KEYS }
          resources:
            requests: { cpu: "2", memory: 4Gi }
            limits: { cpu: "2", memory: 4Gi } # gpserver sizes its threads and its memory budget by these
          # The port opens only after any migration, which may wait 10 minutes for another replica's.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 330
          # /healthz leaves the database out, so its failure restarts no pod.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 3
            timeoutSeconds: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
