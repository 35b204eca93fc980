package admin

// OperatorGrants lists the ACL rules of OperatorUser: the commands behind ClusterAdmin, and no keys.
func OperatorGrants() []string {
	return []string{
		"+info",
		"+config|get", "+config|set",
		"+acl|list", "+acl|load", "+acl|setuser", "+acl|deluser",
		"+function|list", "+function|load",
		"+cluster|myid", "+cluster|info", "+cluster|nodes", "+cluster|slot-stats",
		"+cluster|meet", "+cluster|forget", "+cluster|replicate", "+cluster|failover",
		"+cluster|set-config-epoch", "+cluster|bumpepoch",
		"+cluster|addslotsrange", "+cluster|delslotsrange",
		"+cluster|migrateslots", "+cluster|getslotmigrations", "+cluster|cancelslotmigrations",
	}
}

// ReplicationGrants lists the ACL rules of ReplicationUser. A dual-channel sync needs SYNC.
// The source of a slot migration replays its keys on the target as this user, and commands
// such as INCR read what they write, so write-only keys would not do.
func ReplicationGrants() []string {
	return []string{"+psync", "+sync", "+replconf", "+cluster|syncslots", "+select", "+@write", "~*"}
}

// ExporterGrants lists the ACL rules of ExporterUser. CONFIG GET would show it the
// replication password and SLOWLOG GET would show it data, so it has neither.
func ExporterGrants() []string {
	return []string{
		"+ping", "+info", "+client|setname", "+cluster|info",
		"+slowlog|len", "+commandlog|len", "+latency|latest", "+latency|histogram",
	}
}
