package render_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
)

var exampleBindings = slices.Concat(
	bind("app", `[{roleRef: app, keys: [{pattern: "{user}:*"}, {pattern: "cache:[ab]?", access: read}, {pattern: "ключ:*", access: write}], channels: ["news.*"]},
		{roleRef: reader, keys: [{pattern: "f(x):*"}]}]`),
	bind("admin", `[{roleRef: all, keys: [{pattern: "*"}, {pattern: after}], channels: ["*", after]}]`),
	bind("blind", `[{roleRef: reader, keys: [{pattern: a}, {pattern: a}]}, {roleRef: blind, keys: []}]`),
)

func exampleLines(t *testing.T) string {
	users, err := render.Users(exampleBindings[:1], exampleBindings[1:], role)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return render.UserLines(users)
}

func TestGoldenUsers(t *testing.T) {
	golden(t, "users.acl", exampleLines(t))
}

func TestTheDefaultUser(t *testing.T) {
	g := NewWithT(t)
	g.Expect(openUsers(t)).To(Equal("user default on nopass ~* &* +@all\n"))
	g.Expect(render.UserLines(render.ClosedUsers())).To(Equal("user default off\n"))
	g.Expect(render.Users(bind("default", "[{roleRef: reader, keys: []}]"), nil, role)).To(ConsistOf(And(
		HaveField("Name", "default"), HaveField("Rules", ContainElements("on", "#"+hashOf(userPassword), "+@read")),
	)))
}

func TestAnACLThatCannotBeRenderedSaysWhy(t *testing.T) {
	app := bind("app", "[{roleRef: reader, keys: []}]")
	var huge []v1.AclBinding
	for i := range 64 {
		permission := fmt.Sprintf("{roleRef: reader, keys: [{pattern: %s}, {pattern: %s}]},", strings.Repeat("a", 256), strings.Repeat("b", 256))
		huge = append(huge, bind(fmt.Sprint("u", i), "["+strings.Repeat(permission, 16)+"]")...)
	}
	for says, cluster := range map[string][]v1.AclBinding{
		`user "app" is already bound`:                app,
		`user "b": ValkeyRole "gone" does not exist`: bind("b", "[{roleRef: reader, keys: []}, {roleRef: gone, keys: []}]"),
		`key pattern "f(x)" ends in ")"`:             bind("b", `[{roleRef: reader, keys: []}, {roleRef: reader, keys: [{pattern: "f(x)"}]}]`),
		`channel pattern "a)" ends in ")"`:           bind("b", `[{roleRef: reader, keys: []}, {roleRef: reader, keys: [], channels: ["a)"]}]`),
		`key pattern "a +@all" holds a space`:        bind("b", `[{roleRef: reader, keys: [{pattern: "a +@all"}]}]`),
		`key pattern "a\nuser" holds`:                bind("b", `[{roleRef: reader, keys: [{pattern: "a\nuser"}]}]`),
		`key pattern "" is empty`:                    bind("b", `[{roleRef: reader, keys: [{pattern: ""}]}]`),
		`too large`:                                  huge,
	} {
		NewWithT(t).Expect(render.Users(app, cluster, role)).Error().To(MatchError(ContainSubstring(says)))
	}
}

func TestTheRevisionFollowsUsersAndPasswords(t *testing.T) {
	g := NewWithT(t)
	revision := func(lines string, operator ...string) string {
		file := render.ACLFile(lines, render.Passwords{Operator: operator})
		g.Expect(file.Text).NotTo(Or(ContainSubstring("first"), ContainSubstring(hashOf(""))))
		return file.Revision
	}
	rotating := revision("", "first", "second")
	g.Expect(revision("user default off\n", "second", "first", "second")).To(Equal(rotating))
	g.Expect(revision("", "first")).NotTo(Equal(rotating))
	g.Expect(revision(openUsers(t), "first", "second")).NotTo(Equal(rotating))
}

func TestAUserCanDoWhatItsRolesAllowAndNoMore(t *testing.T) {
	const client = "ping; info; command count; readonly; readwrite; asking; client setname a; client setinfo lib-name a; client id; " +
		"cluster slots; cluster shards; cluster nodes; cluster info; cluster myid"
	cases := []struct{ user, password, allowed, refused string }{
		{"app", userPassword,
			client + "; set {user}:1 v; get {user}:1; get cache:a1; set ключ:1 v; publish news.a v; config get hz; get f(x):1",
			"get other; set cache:a1 v; get cache:c1; get ключ:1; publish other v; del {user}:1; flushall; config set hz 10; set f(x):1 v; cluster forget a"},
		{"admin", userPassword, "set any v; publish any v; del any", ""},
		{"blind", userPassword, "ping; get a; client setname a", "info; cluster slots; cluster myid; client id; get b"},
		{admin.ReloadUser, "reload", "cluster myid; acl load", "acl list; info; get a"},
		{admin.ExporterUser, "exporter", "info; cluster info", "config get primaryauth; get a; set a v"},
		{admin.OperatorUser, "second", "acl list", "get a"},
		{admin.ReplicationUser, "repl", "set a v", "config get primaryauth"},
	}
	rotating := passwords
	rotating.Operator = []string{"operator", "second"}
	file := render.ACLFile(exampleLines(t), rotating)
	for _, version := range toolbox.ValkeyVersions() {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			g, ctx := NewWithT(t), t.Context()
			m := newHost(t, version).mustStart(t, plainTemplate, nil)
			operator := m.operator(t)
			g.Expect(operator.Do(ctx, "cluster", "addslotsrange", 0, 16383).Err()).To(Succeed())
			open := m.login(t, "", "")
			g.Eventually(func() error { return open.Set(ctx, "a", "v", 0).Err() }, "1m").Should(Succeed())
			for _, key := range []string{"cache:a1", "f(x):1"} {
				g.Expect(open.Set(ctx, key, "v", 0).Err()).To(Succeed())
			}

			writeFile(t, m.root, aclPath, file.Text)
			g.Expect(operator.Do(ctx, "acl", "load").Err()).To(Succeed())
			g.Expect(operator.ACLList(ctx).Result()).To(And(HaveLen(file.Users), ContainElement(And(
				HavePrefix("user "+admin.RevisionUser+" off"), ContainSubstring("#"+file.Revision)))))
			g.Expect(m.login(t, "", "").Get(ctx, "a").Err()).To(MatchError(HavePrefix("NOAUTH")))
			g.Expect(m.login(t, "app", "wrong").Ping(ctx).Err()).To(MatchError(HavePrefix("WRONGPASS")))

			for _, c := range cases {
				user := m.login(t, c.user, c.password)
				for _, command := range commands(c.allowed) {
					g.Expect(user.Do(ctx, command...).Err()).To(Succeed(), "%s: %v", c.user, command)
				}
				for _, command := range commands(c.refused) {
					g.Expect(user.Do(ctx, command...).Err()).To(MatchError(HavePrefix("NOPERM")), "%s: %v", c.user, command)
				}
			}
		})
	}
}

func commands(script string) (all [][]any) {
	for line := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == ';' }) {
		var command []any
		for word := range strings.FieldsSeq(line) {
			command = append(command, word)
		}
		all = append(all, command)
	}
	return all
}
