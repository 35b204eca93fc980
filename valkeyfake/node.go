package valkeyfake

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// Process says how to start a node.
type Process struct {
	Addr netip.Addr
	// Version is the server's, such as "9.1.0".
	Version string
	// Args follow the program's name: the path of valkey.conf, if any, then "--name" "value" pairs.
	Args []string
	// ReadFile returns what a file holds at the time of the call. It must not call the Network.
	ReadFile func(path string) (content string, ok bool)
	// Modules are the files that loadmodule can load, by path.
	Modules map[string]Module
}

// Node is one server process, from its start to its end.
type Node struct {
	net      *Network
	id       admin.NodeID
	rank     uint64 // the first digits of id, which sort as it does
	host     *host
	release  release
	readFile func(path string) (string, bool)

	startedAt   instant
	running     bool
	hung        bool
	overdue     []*timer // those that fell due while it hung
	exitCode    int
	exitMessage string
	handicap    Handicap

	memoryLimit int64
	outOfMemory bool
	// gauging is the next look at its memory.
	gauging *timer
	// overwritingSince is when Handicap.Overwrites last changed.
	overwritingSince instant

	config   config
	tuning   tuning
	users    *userTable
	identity *identity
	modules  modules

	membership
	reputation
	health
	failover
	replication
	migrations

	data dataset
	// download is the last snapshot that a client asked for.
	download *Download
	// queued holds the writers whose last write sits in the socket of a hung process.
	queued []*Writer
}

// The exit codes of a process that did not end well.
const (
	exitFailure  = 1
	exitKilled   = 137
	exitSegfault = 139
)

// Start runs a new process, in place of any at the same address. If the server would
// not start with these files and arguments, the node has exited and its State says why.
func (w *Network) Start(p Process) *Node {
	defer w.lock().unlock()
	h := w.host(p.Addr)
	h.unplug()
	h.plugged, h.proxied = true, false

	n := &Node{net: w, host: h, readFile: p.ReadFile, startedAt: w.now, rank: w.random.Uint64()}
	n.id = idFrom(n.rank)
	n.me = &peer{viewer: n, node: n, host: h, shard: w.random.Uint64()}
	if n.readFile == nil {
		n.readFile = func(string) (string, bool) { return "", false }
	}
	if err := n.boot(p); err != nil {
		n.exitCode, n.exitMessage = exitFailure, err.Error()
		if errors.Is(err, errSegfault) {
			n.exitCode = exitSegfault
		}
	} else {
		n.running, h.node, w.nodes[n.id] = true, n, n
		n.insert(n.me)
		n.reconsider()
		n.history.id = w.random.Uint64()
	}
	h.reconnect()
	return n
}

// idFrom stretches a random number to the 40 digits of an ID, which start with it.
func idFrom(random uint64) admin.NodeID {
	var id [24]byte
	for i := 0; i < len(id); i += 8 {
		binary.BigEndian.PutUint64(id[i:], random)
		random *= 0x9e3779b97f4a7c15
	}
	return admin.NodeID(hex.EncodeToString(id[:20]))
}

func (n *Node) boot(p Process) (err error) {
	if n.release, err = parseRelease(p.Version); err != nil {
		return err
	}
	boot, err := readConfig(p.Args, n.release, n.readFile)
	if err != nil {
		return err
	}
	if n.modules, err = loadModules(boot, p.Modules); err != nil {
		return err
	}
	n.config = boot.config
	n.retune()
	if n.tuning.usesTLS() {
		if n.identity, err = n.loadIdentity(n.config); err != nil {
			return fatal(err.Error() + "\nFailed to configure TLS. Check logs for more info.")
		}
	}
	if n.tuning.port == 0 && n.config.get("unixsocket") == "" {
		return fatal("Configured to not listen anywhere, exiting.")
	}
	return n.bootUsers(boot.users)
}

// fatal is the server's last log line.
type fatal string

func (f fatal) Error() string { return string(f) }

// exit ends the process. Its connections close, if its host is there to close them.
func (n *Node) exit(code int, message string) {
	if !n.running {
		return
	}
	n.flushStreams()
	if !n.hung {
		n.leaveLastWords()
	}
	n.running, n.hung, n.overdue, n.queued = false, false, nil, nil
	n.exitCode, n.exitMessage = code, message
	n.host.node = nil
	n.host.former = append(n.host.former, n)
	n.stopFollowing()
	n.data = dataset{}
	for _, p := range n.peers {
		n.unwatch(p)
	}
	n.peers, n.flagged, n.bans, n.peerIDs = nil, nil, nil, nil
	n.touch()
	n.reconnect()
	n.host.reconnect()
	n.report(Change{Kind: Exited})
}

// knowsAddress reports whether it can tell a client where it is.
func (n *Node) knowsAddress() bool { return n.met || n.tuning.announces }

// awake reports whether the process can act.
func (n *Node) awake() bool { return n.running && !n.hung }

// ID returns the node's ID.
func (n *Node) ID() admin.NodeID { return n.id }

// Addr returns the address at which clients reach the node.
func (n *Node) Addr() netip.AddrPort {
	defer n.net.lock().unlock()
	return netip.AddrPortFrom(n.host.addr, n.tuning.port)
}

// Knows reports whether other is in the node's view.
func (n *Node) Knows(other *Node) bool {
	defer n.net.lock().unlock()
	return n.find(other) != nil
}

// State returns the truth about the node. One that has exited keeps its last role and slots.
func (n *Node) State() State {
	defer n.net.lock().unlock()
	n.applyStream()
	state := State{
		Running: n.running, Hung: n.hung, ExitCode: n.exitCode, ExitMessage: n.exitMessage,
		Replica: n.me.replica, Synced: n.link.synced, Loading: n.isLoading(), Offset: n.history.offset,
		Slots: n.me.slots, Epoch: n.me.shardEpoch(), Peers: n.otherIDs(),
		ClusterOK: n.running && n.clusterOK(), KnowsSlots: n.knowsSlots(), Migrating: n.running && len(n.jobs) > 0,
		Keys: n.data.keys, UsedMemory: n.usedMemory(), OutOfMemory: n.outOfMemory, KnowsAddress: n.knowsAddress(),
	}
	if n.me.primary != nil {
		state.Primary = n.me.primary.node
	}
	if n.link.phase == linkUp {
		state.Source = n.link.source
	}
	return state
}

// release is a version of the server.
type release struct {
	name         string
	major, minor int
}

func parseRelease(version string) (release, error) {
	r := release{name: version}
	if _, err := fmt.Sscanf(version, "%d.%d", &r.major, &r.minor); err != nil {
		return r, fmt.Errorf("%q is not a Valkey version: %w", version, err)
	}
	return r, nil
}

// has reports whether the release has what came with since, a column of the tables.
// They start at 9.0, and older servers are given all that it has.
func (r release) has(since string) bool {
	return since == "9.0" || r.major > 9 || r.major == 9 && r.minor >= 1
}

// reads reports whether the release can load a snapshot that other wrote.
func (r release) reads(other release) bool { return other.major <= r.major }

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

// transferTime is how long it takes to send or to load so many bytes.
func transferTime(bytes int64) time.Duration {
	const perByte = 5 * time.Nanosecond // 200 MB/s
	return time.Duration(bytes) * perByte
}
