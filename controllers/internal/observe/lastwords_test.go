package observe

import (
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
)

const (
	overcommit = "1:M 26 Dec 2030 09:00:00.001 # WARNING Memory overcommit must be enabled!\n1:M 26 Dec 2030 09:00:00.002 * Server initialized\n"
	noModule   = "1:M 26 Dec 2030 09:00:00.003 # Module /m/a.so failed to load: no such file\n1:M 26 Dec 2030 09:00:00.004 # Can't load module from /m/a.so: server aborting\n"
)

var complaints = map[string]string{
	"":                    "",
	overcommit:            "",
	overcommit + noModule: "Module /m/a.so failed to load: no such file; Can't load module from /m/a.so: server aborting",
	"1:M 2030-12-26T09:00:00.003+00:00 # Failed listening on port 6379 (tcp), aborting.\n":     "Failed listening on port 6379 (tcp), aborting.",
	"*** FATAL CONFIG FILE ERROR ***\n>>> 'maxmemory-polcy \"lru\"'\nBad directive\n":          `'maxmemory-polcy "lru"' Bad directive`,
	">>> 'ldap.search_bind_passwd \"two \\\" words\"'\nBad directive\n":                        `'ldap.search_bind_passwd (redacted)' Bad directive`,
	"1:M 26 Dec 2030 09:00:00.003 # Error in applying operation '>hunter2' for s3cret-value\n": "Error in applying operation '(redacted) for (redacted)",
	"1:M 26 Dec 2030 09:00:00.003 # Bad hash #" + strings.Repeat("ab", 32) + " in users.acl\n": "Bad hash #(redacted) in users.acl",
	"starting\n/usr/local/bin/docker-entrypoint.sh: exec: valkey-server: not found\n":          "/usr/local/bin/docker-entrypoint.sh: exec: valkey-server: not found",
}

func TestTheComplaintIsQuotedWithoutSecrets(t *testing.T) {
	for log, want := range complaints {
		NewWithT(t).Expect(complaint(log, "s3cret-value", "")).To(Equal(want), log)
	}
}

func FuzzComplaint(f *testing.F) {
	for log := range complaints {
		f.Add(log, "")
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "s3cret-value"
		text := complaint(before+secret+after, secret)
		NewWithT(t).Expect(text).NotTo(ContainSubstring(secret))
		NewWithT(t).Expect(utf8.ValidString(text)).To(BeTrue())
	})
}
