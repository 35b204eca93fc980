package valkeyfake

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func TestABadConfigEndsTheProcess(t *testing.T) {
	for line, message := range map[string]string{
		"maxmemroy 1mb":                "at line 11\n>>> 'maxmemroy 1mb'\nBad directive or wrong number of arguments",
		"hash-seed x":                  "*** FATAL CONFIG FILE ERROR (Version 9.0.3) ***",
		"maxmemory 1Gi\nmaxmemory 1gb": "argument must be a memory value",
		"maxmemory 1mb # comment":      "wrong number of arguments",
		`maxmemory "1mb`:               "Unbalanced quotes",
		"io-threads 0":                 "between 1 and 256 inclusive",
		"maxmemory-policy lru":         "must be one of the following: volatile-lru,",
		"save 900":                     "Invalid save parameters",
		"slaveof 10.0.0.1 6379":        "not allowed in cluster mode",
		"include /none":                "can't open config file '/none'",
		"loadmodule /none.so":          "Can't load module from /none.so",
		"user a on":                    "at the same setting an ACL file path",
		"aclfile /none":                "opening file '/none'",
		"port 0":                       "not listen anywhere",
		"tls-port 6380":                "Failed to configure TLS",
	} {
		l := newLab(t, 1, line)
		l.version = "9.0.3"
		l.Expect(l.node().State()).To(And(
			HaveField("Running", false), HaveField("ExitCode", 1), HaveField("ExitMessage", ContainSubstring(message))), line)
	}
}

func TestConfigSyntax(t *testing.T) {
	l := newLab(t, 1, `"max\x6demory" 3mb`, "# comment\r", `MASTERAUTH "a\"b\n"`, `availability-zone 'it\'s'`,
		"save 900 1", `save "60 5"`, "hz 20", "include /more.conf", "io-threads 2")
	l.files["/more.conf"] = "hz 30\n"
	n := l.node("--io-threads", "4", "--masteruser", "a b")
	for name, want := range map[string]string{
		"maxmemory": "3145728", "primaryauth": "a\"b\n", "availability-zone": "it's", "save": "900 1 60 5",
		"hz": "30", "io-threads": "4", "primaryuser": "a b", "repl-timeout": "60",
	} {
		value, _ := n.Setting(name)
		l.Expect(value).To(Equal(want), name)
	}
}

func TestConfigSetIsAtomic(t *testing.T) {
	l := newLab(t, 1)
	n := l.node()
	l.Expect(l.Configure(ctx, l.at(n), map[admin.Setting]string{admin.IOThreads: "2", "nosuch": "1"})).
		To(refusal("ERR Unknown option or number of arguments for CONFIG SET - 'nosuch'"))
	l.Expect(l.set(n, "aclfile", "/x")).
		To(refusal("ERR CONFIG SET failed (possibly related to argument 'aclfile') - can't set immutable config"))
	l.Expect(l.inspect(n).Settings).To(HaveKeyWithValue(admin.IOThreads, "1"))
}

func TestSettingsThatKeepTheOperatorOut(t *testing.T) {
	for line, message := range map[string]string{
		"cluster-enabled no": "cluster support disabled",
		"bind 127.0.0.1":     "connection refused",
		"protected-mode yes": "DENIED",
	} {
		l := newLab(t, 1, line)
		l.files["/users.acl"] = "user op on >pw +@all"
		_, err := l.Inspect(ctx, l.at(l.node()))
		l.Expect(err).To(MatchError(ContainSubstring(message)))
	}
}

func TestABadACLFileChangesNothing(t *testing.T) {
	for line, message := range map[string]string{
		"user a +nosuch":     "/users.acl:4: Error in applying operation '+nosuch': Unknown command or category name in ACL. WARNING",
		"user a +@nosuch":    "Unknown command or category",
		"user a +config|x":   "Unknown command or category",
		"user a (+msetex)":   "Unknown command or category",
		"# comment":          "should start with user keyword",
		"user op on":         "Duplicate user 'op'",
		"user a ~* ~b":       "Adding a pattern after the * pattern",
		"user a ~b c":        "Syntax error",
		"user a #0123456789": "exactly 64 characters",
	} {
		l := newLab(t, 1)
		l.version = "9.0.3"
		n := l.node()
		before := l.inspect(n).ACL
		l.files["/users.acl"] += line
		l.Expect(l.LoadACL(ctx, l.at(n))).To(MatchError(ContainSubstring(message)), line)
		l.Expect(l.inspect(n).ACL).To(Equal(before))
		l.Expect(l.node().State().ExitMessage).To(ContainSubstring(message))
	}
}

func TestAnUnclosedSelectorCrashesTheServer(t *testing.T) {
	l := newLab(t, 1)
	n := l.node()
	l.Expect(l.TryACL(ctx, l.at(n), [][]string{{"+get", "(~a +set)"}, {"(~a", "+get"}})).
		To(refusal("ERR Unmatched parenthesis in acl selector starting at '(~a'."))
	l.files["/users.acl"] += "user t on (~a +get"
	l.Expect(l.LoadACL(ctx, l.at(n))).To(MatchError(admin.ErrUnreachable))
	l.Expect(n.State().ExitCode).To(Equal(139))
	l.Expect(l.node().State().ExitCode).To(Equal(139))
}

func TestUsersGateCommandsAndALoadRevertsThem(t *testing.T) {
	l := newLab(t, 1)
	revision := strings.Repeat("ab", 32)
	l.files["/users.acl"] += "user " + admin.RevisionUser + " off #" + revision
	n := l.node()
	before := l.inspect(n).ACL
	l.Expect(before).To(And(HaveField("Revision", revision), HaveField("Users", 4)))

	l.must(n.SetUser("c", "on", ">x", "+@read", "+cluster", "-cluster|slots", "(+ping)"))
	l.Expect(l.inspect(n).ACL.Digest).NotTo(Equal(before.Digest))
	l.Expect(n.Authenticate("c", "x")).To(Succeed())
	l.Expect(n.Authenticate("c", "y")).To(refusal(wrongPassword))
	for _, command := range []string{"GET", "cluster|nodes", "ping"} {
		l.Expect(n.Permit("c", command)).To(Succeed())
	}
	l.Expect(n.Permit("c", "cluster|slots")).To(refusal("NOPERM User c has no permissions to run the 'cluster|slots' command"))

	target := admin.Target{Addr: n.Addr(), User: "c", Password: "x"}
	l.Expect(l.LoadACL(ctx, target)).To(MatchError(HavePrefix("NOPERM")))
	l.must(l.LoadACL(ctx, l.at(n)))
	l.Expect(l.LoadACL(ctx, target)).To(MatchError(admin.ErrAuth))
	l.Expect(l.inspect(n).ACL).To(Equal(before))
}

func TestAFileWithoutDefaultOpensIt(t *testing.T) {
	l := newLab(t, 1, "requirepass x")
	l.files["/users.acl"] = ""
	l.Expect(l.node().Users()).To(ConsistOf("user default on nopass sanitize-payload ~* &* alldbs +@all"))
}

func TestRemovingTheReplicationUserClosesItsLinks(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(1, 1)
	l.Expect(s[0][0].DeleteUser("repl")).To(BeTrue())
	l.settle()
	l.Expect(s[0][1].State().Source).To(BeNil())
}
