package goredis

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	"github.com/redis/go-redis/v9"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

var errNoAddress = errors.New("the member has no address")

// classed is an error of one of package admin's classes. It has no Unwrap, since
// go-redis strips a layer from what fails while it sets up a connection.
type classed struct {
	class  error
	detail string
}

func (e classed) Error() string        { return e.class.Error() + ": " + e.detail }
func (e classed) Is(target error) bool { return errors.Is(e.class, target) }

func wrongNode(detail string) error { return classed{admin.ErrWrongNode, detail} }
func untrusted(detail string) error { return classed{admin.ErrUntrusted, detail} }

// malformed counts a reply that makes no sense as no answer, though as a sign of life. It must not quote settings.
func malformed(command, problem string) error {
	return classed{admin.ErrTurnedAway, fmt.Sprintf("malformed reply to %s: %s", command, problem)}
}

// isReply reports whether err is an error reply, which leaves the connection sound.
func isReply(err error) bool {
	_, ok := errors.AsType[redis.Error](err)
	return ok && !errors.Is(err, redis.Nil)
}

// classify turns any error into a Refusal or one of package admin's classes, free of passwords.
func classify(err error, target admin.Target, commands []redis.Cmder) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[classed](err); ok {
		return known
	}
	if reply, _ := errors.AsType[redis.Error](err); isReply(err) {
		if text := reply.Error(); strings.HasPrefix(text, "WRONGPASS") || strings.HasPrefix(text, "NOAUTH") {
			return admin.ErrAuth
		}
		return admin.Refusal(redact(reply.Error(), target, commands))
	}
	class := admin.ErrUnreachable
	if turnedAway(err) {
		class = admin.ErrTurnedAway
	}
	if text := redact(err.Error(), target, commands); text != err.Error() {
		return classed{class, text}
	}
	return fmt.Errorf("%w: %w", class, err)
}

// turnedAway reports whether the other end did something with a connection that it had accepted.
func turnedAway(err error) bool {
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	// This is how crypto/tls reports an alert.
	operation, _ := errors.AsType[*net.OpError](err)
	return notTLS || operation != nil && operation.Op == "remote error" ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

// redact removes from text the passwords that were sent.
func redact(text string, target admin.Target, commands []redis.Cmder) string {
	// What follows is the arguments, cut short at a point that may lie inside a password.
	text, _, _ = strings.Cut(text, ", with args beginning with")
	for _, password := range append(passwordsIn(commands), target.Password) {
		if password != "" {
			text = strings.ReplaceAll(text, password, "(redacted)")
		}
	}
	return text
}

func passwordsIn(commands []redis.Cmder) (passwords []string) {
	for _, command := range commands {
		var previous string
		for _, arg := range command.Args() {
			word, _ := arg.(string)
			if previous == string(admin.PrimaryAuth) {
				passwords = append(passwords, word)
			} else if strings.HasPrefix(word, ">") || strings.HasPrefix(word, "<") {
				passwords = append(passwords, word[1:])
			}
			previous = word
		}
	}
	return passwords
}
