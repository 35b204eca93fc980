#!/usr/bin/env bash
# Runs the tests of this folder in a new three-zone kind cluster, and then removes it.
set -euo pipefail
cd "$(dirname "$0")/.."

for program in docker kind kubectl; do
	command -v "$program" >/dev/null || { echo "make e2e needs $program" >&2; exit 2; }
done

name=valkey-e2e-$$
node=$name-control-plane
scratch=$(mktemp -d)
# A kubeconfig of its own, so that yours is neither read nor changed.
export KUBECONFIG=$scratch/kubeconfig
trap 'kind delete cluster --name "$name"; rm -rf "$scratch"' EXIT

docker build --tag valkey-operator:dev .
CGO_ENABLED=0 GOOS=linux go test -c -o "$scratch/e2e" ./e2e

kind create cluster --name "$name" --config e2e/kind.yaml --wait 5m
kind load docker-image --name "$name" valkey-operator:dev
kubectl apply -f deploy/crds.json -f deploy/operator.yaml
kubectl rollout status --namespace valkey-operator deployment/valkey-operator --timeout 3m

# A Node has a route to the pods, and the host may not.
docker cp "$scratch/e2e" "$node:/usr/local/bin/e2e"
if ! docker exec --env E2E_KUBECONFIG=/etc/kubernetes/admin.conf "$node" e2e -test.v -test.timeout 25m; then
	kubectl logs --namespace valkey-operator deployment/valkey-operator --tail 200
	exit 1
fi
