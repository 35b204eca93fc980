#!/usr/bin/env bash
# Renders operator.yaml and roles.yaml from the Helm chart, which is their one source.
# Usage: manifests.sh HELM CHART OUTPUT_DIR
set -euo pipefail
helm=$1 chart=$2 out=$3

for file in operator.yaml roles.yaml; do
	manifest=$("$helm" template valkey-operator "$chart" --namespace valkey-operator \
		--kube-version 1.30.0 --set createNamespace=true --show-only "templates/$file")
	{
		echo "# Generated from deploy/chart. Edit the chart, then run: make generate"
		sed -e 1d -e '/^# Source: /d' -e '/^$/d' <<<"$manifest"
	} >"$out/$file"
done
