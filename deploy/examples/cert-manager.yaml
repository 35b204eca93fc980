# A private CA, and the certificate of cluster-tls.yaml. Needs cert-manager.
# The issuer must be one that fills in ca.crt, which an ACME issuer does not.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: self-signed
  namespace: shop
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: valkey-ca
  namespace: shop
spec:
  isCA: true
  commonName: valkey-ca
  secretName: valkey-ca
  duration: 87600h
  # A new key would make a CA that the running members do not trust.
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: valkey-ca
  namespace: shop
spec:
  ca: {secretName: valkey-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: payments-tls
  namespace: shop
spec:
  secretName: payments-tls
  dnsNames:
    - payments.shop.svc.cluster.local
    - "*.payments.shop.svc.cluster.local"
  # Members are each other's clients too.
  usages: [digital signature, server auth, client auth]
  privateKey: {algorithm: ECDSA}
  issuerRef: {name: valkey-ca}
