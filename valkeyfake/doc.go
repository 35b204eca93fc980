// Package valkeyfake is an in-memory network of Valkey 9 cluster nodes that
// implements admin.ClusterAdmin.
//
// Each node has its own view of the cluster, which changes only by messages that take
// time and can be cut off. Time is virtual and moves only in [Network.Advance]. There
// are no goroutines and no periodic pings: a message is sent when it has news, after the
// delay that periodic gossip would have had, so a settled cluster has no events. The
// same seed and the same calls give the same run.
//
// Every method is safe for concurrent use. Slices and maps that they return are shared,
// and must not be changed.
package valkeyfake
