# Three replicas on a PostgreSQL that you provide. docs/deployment.md says what to set.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml

labels:
  - pairs: { app.kubernetes.io/name: gpserver }
    includeSelectors: true

# .env sets GPSERVER_STORE and GPSERVER_API_KEYS. A change to it renames the Secret, which rolls the pods.
secretGenerator:
  - name: gpserver
    envs: [.env]
