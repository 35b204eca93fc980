// Package resp puts a wire face on a valkeyfake node, so that a real client can administer it.
// It speaks RESP2, and knows the commands behind admin.ClusterAdmin but no data commands.
package resp

import (
	"context"
	"errors"
	"net"
	"os"
	"strings"

	"github.com/alicebob/miniredis/v2/server"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

// Serve answers for node until listener is closed, then closes its connections and returns.
// For a node that speaks TLS, pass a TLS listener and a trust that accepts the node's certificate.
func Serve(listener net.Listener, network *valkeyfake.Network, node *valkeyfake.Node, trust admin.Trust) {
	wire := server.NewServerConn()
	defer wire.Close()
	wire.SetPreHook(func(peer *server.Peer, command string, args ...string) bool {
		if peer.Ctx == nil {
			target := admin.Target{Addr: node.Addr(), User: "default", TLS: trust}
			peer.Ctx = &session{Peer: peer, network: network, node: node, target: target}
		}
		peer.Ctx.(*session).answer(strings.ToLower(command), args)
		return true
	})
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		wire.ServeConn(conn)
	}
}

// session is one client's connection.
type session struct {
	*server.Peer
	network *valkeyfake.Network
	node    *valkeyfake.Node
	target  admin.Target
	// silent is set once a command went unanswered, since a later reply would be taken for its.
	silent bool
}

func (s *session) answer(command string, args []string) {
	if s.silent {
		return
	}
	err := s.run(context.Background(), command, args)
	refusal, refused := errors.AsType[admin.Refusal](err)
	switch {
	case err == nil:
	case refused:
		s.WriteError(string(refusal))
	case errors.Is(err, admin.ErrAuth):
		s.WriteError("NOAUTH Authentication required.")
	case errors.Is(err, os.ErrDeadlineExceeded):
		s.silent = true
	default:
		s.Close()
	}
}

func (s *session) run(ctx context.Context, command string, args []string) error {
	// Any call shows whether the node can be reached.
	if _, err := s.network.Migrations(ctx, s.target); errors.Is(err, admin.ErrUnreachable) {
		return err
	}
	if s.network.NodeAt(s.target.Addr.Addr()) != s.node {
		return admin.ErrWrongNode
	}
	switch command {
	case "hello":
		// Clients then fall back to AUTH and RESP2.
		return admin.Refusal("NOPROTO unsupported protocol version")
	case "auth":
		return s.auth(args)
	case "cluster", "config", "acl", "function":
		if len(args) > 0 {
			command, args = command+"|"+strings.ToLower(args[0]), args[1:]
		}
	}
	handler, known := handlers[command]
	switch {
	case !known:
		return admin.Refusal("ERR unknown command '" + command + "'")
	case len(args) < handler.minArgs:
		return admin.Refusal("ERR wrong number of arguments for '" + command + "' command")
	case s.node.Authenticate(s.target.User, s.target.Password) != nil:
		return admin.ErrAuth
	}
	if err := s.node.Permit(s.target.User, command); err != nil {
		return err
	}
	return handler.run(s, ctx, args)
}

func (s *session) auth(args []string) error {
	if len(args) == 1 {
		args = []string{"default", args[0]}
	}
	if len(args) != 2 {
		return errSyntax
	}
	if err := s.node.Authenticate(args[0], args[1]); err != nil {
		return err
	}
	s.target.User, s.target.Password = args[0], args[1]
	return s.ok(nil)
}

// ok replies OK unless there is an error to pass on.
func (s *session) ok(err error) error {
	if err == nil {
		s.WriteOK()
	}
	return err
}
