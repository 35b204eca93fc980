package goredis

import (
	"context"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func read(ctx context.Context, s *stub, command string) error {
	switch command {
	case "cluster nodes":
		return errOf(s.View(ctx, s.target))
	case "cluster getslotmigrations":
		return errOf(s.Migrations(ctx, s.target))
	case "cluster slot-stats":
		return errOf(s.SlotKeys(ctx, s.target))
	case "function list":
		return errOf(s.Libraries(ctx, s.target))
	}
	return errOf(s.Inspect(ctx, s.target))
}

func TestMalformedRepliesAreNoAnswer(t *testing.T) {
	anywhere := []string{
		"$-1\r\n", "*-1\r\n", ":7\r\n", "$-7\r\n", "$x\r\n", "\r\n", "HTTP/1.1 400 Bad Request\r\n", "%1\r\n",
		"$9223372036854775806\r\n", "$99999999999\r\n", "*99999999999\r\n", "*1\r\n*99999999999\r\n",
		"*2\r\n$-0\r\n+a$99999999999\r\n",
	}
	job := func(name, value string) string {
		fields := map[string]string{"name": "job", "operation": "EXPORT", "slot_ranges": "1-2", "state": "failed"}
		fields[name] = value
		var items []string
		for name, value := range fields {
			items = append(items, bulk(name), bulk(value))
		}
		return array(array(items...))
	}
	for command, particular := range map[string][]string{
		"cluster myid":              {bulk(""), bulk("me")},
		"info":                      {bulk(""), array()},
		"cluster info":              {bulk("cluster_state:ok\r\n")},
		"config get":                {array(), array(bulk("odd"))},
		"acl list":                  {array(array())},
		"cluster nodes":             {bulk(""), bulk("nonsense\n")},
		"cluster getslotmigrations": {array(":1\r\n"), job("name", ""), job("operation", "MOVE"), job("slot_ranges", "2-1"), job("slot_ranges", ""), job("state", "")},
		"cluster slot-stats":        {array(array()), array(array(":1\r\n", array())), array(array(":16384\r\n", array(bulk("key-count"), ":1\r\n")))},
		"function list":             {array(array(bulk("library_name"), bulk("a"))), array(array(array(), array()))},
	} {
		t.Run(command, func(t *testing.T) {
			for _, reply := range append(particular, anywhere...) {
				s := newStub(t, replies{command: reply})
				s.Expect(read(t.Context(), s, command)).To(MatchError(admin.ErrUnreachable), "%q", reply)
			}
		})
	}
}

func TestAReplyMayArriveInAnyPieces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		// Inside a string, what looks like a huge length is only text.
		texts := rapid.SliceOf(rapid.SampledFrom([]string{"", "a", "\r\n", "\n$99999999999\r\n"})).Draw(t, "texts")
		sound := array(bulk(strings.Join(texts, "")), "$-1\r\n", ":99999999999\r\n", "-ERR *99999999999\r\n")
		var conn boundedConn
		for rest := []byte(sound); len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "piece")
			g.Expect(conn.follow(rest[:n])).To(Succeed())
			rest = rest[n:]
		}
		g.Expect(conn.follow([]byte("$99999999999\r\n"))).NotTo(Succeed())
	})
}
