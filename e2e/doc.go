// Package e2e tests the operator from outside, through the Kubernetes API and Valkey's port.
//
// With E2E_KUBECONFIG set, the tests use that cluster, which must run the operator and have
// three Nodes or more whose pods this machine can reach. Otherwise they start valkey-sim up.
// They never read KUBECONFIG or ~/.kube/config.
package e2e
