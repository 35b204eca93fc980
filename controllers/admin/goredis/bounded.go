package goredis

import (
	"net"
	"syscall"
)

const (
	maxStringBytes = 64 << 20
	maxArrayItems  = 1 << 17
)

// boundedConn follows the RESP2 framing of what it reads. go-redis allocates whatever length
// a reply announces, so a stranger on a reused address could otherwise end the process.
type boundedConn struct {
	net.Conn
	socket *net.TCPConn

	// kind is the first byte of the line being read, and 0 between lines.
	kind     byte
	length   int
	negative bool
	// skip counts the bytes of a string, and of its CRLF, that are still to come.
	skip int
}

// SyscallConn lets go-redis see that the server closed an idle connection, under TLS too.
func (c *boundedConn) SyscallConn() (syscall.RawConn, error) { return c.socket.SyscallConn() }

func (c *boundedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if framingErr := c.follow(p[:n]); framingErr != nil {
		return 0, framingErr
	}
	return n, err
}

func (c *boundedConn) follow(data []byte) error {
	for len(data) > 0 {
		if c.skip > 0 {
			n := min(c.skip, len(data))
			c.skip, data = c.skip-n, data[n:]
			continue
		}
		if err := c.followLine(data[0]); err != nil {
			return err
		}
		data = data[1:]
	}
	return nil
}

func (c *boundedConn) followLine(b byte) error {
	switch {
	case c.kind == 0:
		if b != '$' && b != '*' && b != '+' && b != '-' && b != ':' {
			return malformed("a command", "not RESP2")
		}
		c.kind, c.length, c.negative = b, 0, false
	case b == '\n':
		if c.kind == '$' && (!c.negative || c.length == 0) {
			c.skip = c.length + len("\r\n")
		}
		c.kind = 0
	case c.kind != '$' && c.kind != '*':
		c.length++
	case b == '-':
		c.negative = true
	case '0' <= b && b <= '9':
		c.length = c.length*10 + int(b-'0')
	}
	if c.length > maxStringBytes || c.kind == '*' && c.length > maxArrayItems {
		return malformed("a command", "too long")
	}
	return nil
}
