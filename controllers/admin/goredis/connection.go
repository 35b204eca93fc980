package goredis

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// The buffers are small, since a fleet has thousands of idle connections. Longer strings bypass them.
const (
	readBufferSize  = 2 << 10
	writeBufferSize = 1 << 10
)

// connection is a client of one socket, which it opens on first use, and again if it finds it closed.
type connection struct {
	target admin.Target
	client *redis.Client
	// expiry is guarded by Admin.mu.
	expiry *time.Timer
}

func newConnection(target admin.Target) *connection {
	return &connection{target: target, client: redis.NewClient(&redis.Options{
		Addr:     target.Addr.String(),
		Username: target.User,
		Password: target.Password,
		// Otherwise an empty password would act as the default user.
		AuthEmptyPassword: target.User != "",
		Dialer: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return dial(ctx, target)
		},
		OnConnect: func(ctx context.Context, conn *redis.Conn) error {
			if target.ID == "" {
				return nil
			}
			id, err := conn.ClusterMyID(ctx).Result()
			if err != nil {
				return err
			}
			return checkID(target, id)
		},

		// The planner decides whether to try again, on fresh facts.
		MaxRetries:    -1,
		DialerRetries: 1,

		ContextTimeoutEnabled: true,
		DialTimeout:           quick,
		ReadTimeout:           patient,
		WriteTimeout:          patient,

		PoolSize:         1,
		PipelinePoolSize: -1,
		ReadBufferSize:   readBufferSize,
		WriteBufferSize:  writeBufferSize,

		Protocol:                 2,
		DisableIdentity:          true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})}
}

// close may be called twice. A connection that is given up has nothing left to report.
func (c *connection) close() { _ = c.client.Close() }

func dial(ctx context.Context, target admin.Target) (net.Conn, error) {
	socket, err := dialTCP(ctx, target)
	if err != nil {
		return nil, err
	}
	if !target.TLS.Enabled() {
		return &boundedConn{Conn: socket, socket: socket}, nil
	}
	secured, err := handshake(ctx, socket, target.TLS)
	if err != nil {
		return nil, err
	}
	return &boundedConn{Conn: secured, socket: socket}, nil
}

func dialTCP(ctx context.Context, target admin.Target) (*net.TCPConn, error) {
	// The zero address would dial this host.
	if !target.Addr.IsValid() || target.Addr.Addr().IsUnspecified() {
		return nil, errNoAddress
	}
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "tcp", target.Addr.String())
	if err != nil {
		return nil, err
	}
	return conn.(*net.TCPConn), nil
}

func checkID(target admin.Target, id string) error {
	switch {
	case !isNodeID(id):
		return malformed("CLUSTER MYID", "not a node ID")
	case target.ID != "" && admin.NodeID(id) != target.ID:
		return wrongNode(fmt.Sprintf("%s, not %s", id, target.ID))
	}
	return nil
}

func isNodeID(text string) bool {
	const length = 40
	for _, c := range []byte(text) {
		if (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return len(text) == length
}
