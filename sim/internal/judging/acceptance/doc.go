// Package acceptance has only tests. They hold the operator to its promises against a real API
// server and real Valkey, with no rights but those of the shipped ClusterRole.
//
// They mostly wait, so they share two worlds and run at once, each in a namespace of its own.
// One runs alone with, for example, -run TestClusters/scaling.
package acceptance
