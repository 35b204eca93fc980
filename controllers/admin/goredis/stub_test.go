package goredis

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/alicebob/miniredis/v2/server"
	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

var (
	idA = strings.Repeat("a", 40)
	idB = strings.Repeat("b", 40)
	idC = strings.Repeat("c", 40)
)

const (
	password = "hunter2"

	primaryInfo = "# Server\r\nvalkey_version:9.1.0\r\n\r\npaused_actions:none\r\nloading:0\r\nasync_loading:0\r\n" +
		"used_memory:1000\r\nused_memory_startup:300\r\nmem_not_counted_for_evict:100\r\nmem_clients_slaves:100\r\n" +
		"role:master\r\nmaster_repl_offset:42\r\ndb0:keys=5,expires=0\r\ndb3:keys=2,expires=1\r\n"
	clusterInfo = "cluster_state:ok\r\ncluster_slots_assigned:16384\r\ncluster_slots_ok:100\r\ncluster_nodes_pfail:1\r\n" +
		"cluster_nodes_fail:2\r\ncluster_known_nodes:6\r\ncluster_current_epoch:7\r\ncluster_my_epoch:4\r\n"

	// hang and hangUp are replies that are not sent.
	hang, hangUp = "hang", "hang up"
)

// replies maps the first words of a command to raw RESP.
type replies map[string]string

// stub is a server with canned replies, which are sound unless a test says otherwise.
type stub struct {
	*WithT
	*Admin
	server *server.Server
	target admin.Target

	mu       sync.Mutex
	replies  replies
	received []string
}

func newStub(t *testing.T, overrides replies) *stub {
	var settings []string
	for _, name := range admin.InspectedSettings() {
		settings = append(settings, bulk(string(name)), bulk("value"))
	}
	s := &stub{WithT: NewWithT(t), Admin: New(), replies: replies{
		"hello":        array(),
		"cluster myid": bulk(idA),
		"info":         bulk(primaryInfo),
		"cluster info": bulk(clusterInfo),
		"config get":   array(settings...),
		"acl list":     array(bulk("user default off")),
		"acl deluser":  ":1\r\n",
	}}
	maps.Copy(s.replies, overrides)

	var err error
	s.server, err = server.NewServer("127.0.0.1:0")
	s.Expect(err).NotTo(HaveOccurred())
	s.server.SetPreHook(s.answer)
	s.target = admin.Target{Addr: s.server.Addr().AddrPort(), ID: admin.NodeID(idA), User: admin.OperatorUser, Password: password}
	t.Cleanup(func() {
		s.Expect(s.Close()).To(Succeed())
		s.server.Close()
	})
	return s
}

func (s *stub) answer(peer *server.Peer, command string, args ...string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	words := append([]string{strings.ToLower(command)}, args...)
	s.received = append(s.received, strings.Join(words, " "))
	reply := "+OK\r\n"
	for n := range words {
		if canned, ok := s.replies[strings.Join(words[:n+1], " ")]; ok {
			reply = canned
		}
	}
	switch {
	case reply == hang || peer.Ctx == hang:
		peer.Ctx = hang
	case reply == hangUp:
		peer.Close()
	default:
		peer.WriteRaw(reply)
	}
	return true
}

func (s *stub) reply(command, reply string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies[command] = reply
}

// commands returns what was received since it was last called.
func (s *stub) commands() (received []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	received, s.received = s.received, nil
	return received
}

func bulk(text string) string { return fmt.Sprintf("$%d\r\n%s\r\n", len(text), text) }

func array(items ...string) string {
	return fmt.Sprintf("*%d\r\n%s", len(items), strings.Join(items, ""))
}

func errOf[T any](_ T, err error) error { return err }
