apiVersion: v1
kind: Service
metadata:
  name: gpserver
spec:
  ports:
    - { name: http, port: 80, targetPort: http }
