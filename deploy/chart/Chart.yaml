apiVersion: v2
name: valkey-operator
description: Sharded in-memory Valkey clusters whose planned changes lose no acknowledged write
type: application
# `make release` stamps both versions.
version: 0.0.0-dev
appVersion: dev
kubeVersion: ">=1.30.0-0"
keywords: [valkey, operator]
