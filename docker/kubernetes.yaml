# Three nodes on an etcd that you bring. Change the lines marked EDIT, and make the two Secrets as
# docs/install.md shows.
apiVersion: v1
kind: ConfigMap
metadata:
  name: busbar
data:
  # Read at the start: after a change, `kubectl rollout restart statefulset/busbar`.
  busbar.toml: |
    data = "/var/lib/busbar/data"
    bind = "0.0.0.0"
    log_format = "json"
    allowed_hosts = ["game.example"]  # EDIT: the name that players are given

    [tls]
    certificate = "/etc/busbar/tls.crt"
    key = "/etc/busbar/tls.key"

    [cluster]
    etcd = ["https://etcd.example:2379"]  # EDIT: every member
    etcd_user = "busbar"  # EDIT: a user who may read and write under /busbar/
    etcd_ca = "/etc/busbar/etcd-ca.crt"
    stop_drain_seconds = 240
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: busbar
spec:
  # Each pod needs a Service of its own, at the end of this file.
  replicas: 3
  serviceName: busbar-pods
  # No node's start waits for another to be ready. Updates still go one by one.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: busbar}
  template:
    metadata:
      labels: {app: busbar}
    spec:
      # On SIGTERM a node moves its worlds to the others, and saves those that cannot move.
      terminationGracePeriodSeconds: 300
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: busbar
          image: busbar  # EDIT: where you pushed the image of docker/Dockerfile
          args:
            - serve
            - --config=/etc/busbar/busbar.toml
            - --node=$(POD_NAME)
            - --public-address=$(POD_NAME).$(DOMAIN):7420
            - --public-url=https://$(POD_NAME).$(DOMAIN)
            # Unlike a name in DNS, a pod's address works at once, ready or not. It must be IPv4.
            - --peer-address=$(POD_IP):7422
          env:
            - name: DOMAIN
              value: game.example  # EDIT
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - name: BUSBAR_ETCD_PASSWORD
              valueFrom:
                secretKeyRef: {name: busbar, key: etcd-password}
            - name: BUSBAR_RCON_PASSWORD
              valueFrom:
                secretKeyRef: {name: busbar, key: rcon-password}
          ports:
            - {name: game, containerPort: 7420}
            - {name: https, containerPort: 7421}
            - {name: peer, containerPort: 7422}
          # Ten minutes to open the worlds.
          startupProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            # EDIT: see docs/performance.md, and leave room for the worlds of a node that stops.
            requests: {cpu: "1", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/busbar/data}
            - {name: config, mountPath: /etc/busbar, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          projected:
            defaultMode: 0440
            sources:
              - configMap: {name: busbar}
              - secret: {name: busbar-tls}
              - secret:
                  name: busbar
                  items: [{key: etcd-ca.crt, path: etcd-ca.crt}]
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        # A volume has an identity, so it is never shared. This mode needs a CSI driver.
        accessModes: [ReadWriteOncePod]
        resources:
          requests: {storage: 10Gi}  # EDIT
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: busbar
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: busbar}
---
# RCON has no TLS, so this leaves it to `kubectl port-forward`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: busbar
spec:
  podSelector:
    matchLabels: {app: busbar}
  ingress:
    - ports: [{port: 7420}, {port: 7421}]
    - ports: [{port: 7422}]
      from:
        - podSelector:
            matchLabels: {app: busbar}
---
apiVersion: v1
kind: Service
metadata:
  name: busbar-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: busbar}
---
# Players come in at any node that is ready. Point DOMAIN at this.
apiVersion: v1
kind: Service
metadata:
  name: busbar
spec:
  type: LoadBalancer
  # Keeps the players' addresses, which `connections_per_address` counts.
  externalTrafficPolicy: Local
  selector: {app: busbar}
  ports:
    - {name: game, port: 7420, targetPort: game}
    - {name: https, port: 443, targetPort: https}
---
# A redirect leads to the one node that has the world, ready or not. Point busbar-0.DOMAIN at this,
# and so on.
apiVersion: v1
kind: Service
metadata:
  name: busbar-0
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: busbar-0}
  ports:
    - {name: game, port: 7420, targetPort: game}
    - {name: https, port: 443, targetPort: https}
---
apiVersion: v1
kind: Service
metadata:
  name: busbar-1
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: busbar-1}
  ports:
    - {name: game, port: 7420, targetPort: game}
    - {name: https, port: 443, targetPort: https}
---
apiVersion: v1
kind: Service
metadata:
  name: busbar-2
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: busbar-2}
  ports:
    - {name: game, port: 7420, targetPort: game}
    - {name: https, port: 443, targetPort: https}
