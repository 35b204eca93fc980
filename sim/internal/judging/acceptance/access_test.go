//go:build linux

package acceptance

import (
	"strings"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

const accessMenu = `
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: guarded}
spec: {baseRef: new}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: shop}
spec:
  categories: [{name: read, access: allow}, {name: write, access: allow}, {name: pubsub, access: allow}]
  commands: [{name: flushall, access: deny}, {name: pubsub, subcommand: channels, access: deny}]
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: counter}
spec: {commands: [{name: incr, access: allow}]}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: misspelt}
spec: {commands: [{name: nosuchcommand, access: allow}]}
`

var (
	shop = login{"shop", "password of shop"}
	late = login{"late", "password of late"}

	shopBinding = shop.binding(`
    {roleRef: shop, channels: ["orders.*"],
     keys: [{pattern: "cart:*"}, {pattern: "price:*", access: read}, {pattern: "audit:*", access: write}]},
    {roleRef: counter, keys: [{pattern: "visits:*"}]}`)
)

func usersGetWhatTheirRolesAllow(s site) {
	c := s.cluster("access")
	s.create(accessMenu)
	c.start("configRef: guarded, shards: 1, replicasPerShard: 1")
	members := c.settle()
	s.Expect(c.ask(primaries(members)[0], login{}, "set", "price:tea", "3")).To(Equal("OK"), "with no binding, default is open")

	s.step("the first binding shuts default")
	c.edit("acl: [" + shopBinding + "]")
	c.awaitCondition(v1alpha1.ConditionACLApplied, metav1.ConditionTrue, "")
	c.expectShopRules(members)

	s.step("a binding of the config")
	config := &v1alpha1.ValkeyConfig{ObjectMeta: metav1.ObjectMeta{Name: "guarded"}}
	s.Expect(s.api.Patch(s.t.Context(), config, s.merge("spec: {acl: ["+root.may("everything")+"]}"))).To(Succeed())
	for _, m := range members {
		s.Eventually(c.ask).WithArguments(m, root, "ping").Should(Equal("PONG"))
	}
	s.Expect(names(c.settle())).To(Equal(names(members)), "an ACL change replaces no pod")

	for _, mistake := range []struct{ name, binding, message string }{
		{"a missing role", app.may("absent"), `ValkeyRole "absent" does not exist`},
		{"a clashing user name", login{root.user, "another password"}.may("read-write"), `user "root" is already bound`},
		{"a command that Valkey does not know", app.may("misspelt"), "nosuchcommand"},
	} {
		s.step(mistake.name + " leaves the last good ACL, for a new member too")
		c.edit("acl: [" + late.may("read-write") + ", " + mistake.binding + "]")
		c.awaitCondition(v1alpha1.ConditionACLApplied, metav1.ConditionFalse, mistake.message)
		dead := replicas(members)[0]
		c.crash(dead)
		members = c.awaitReplacement(dead)
		c.expectShopRules(members)
		for _, m := range members {
			s.Expect(c.ask(m, root, "ping")).To(Equal("PONG"))
			s.Expect(c.ask(m, late, "ping")).Error().To(MatchError(HavePrefix("WRONGPASS")))
		}
	}

	s.step("the mistake is put right")
	c.edit("acl: [" + late.may("read-write") + ", " + shopBinding + "]")
	c.awaitCondition(v1alpha1.ConditionACLApplied, metav1.ConditionTrue, "")
	for _, m := range members {
		s.Expect(c.ask(m, late, "ping")).To(Equal("PONG"))
	}

	s.step("changes by hand are reverted")
	members = c.settle()
	primary, replica := primaries(members)[0], replicas(members)[0]
	s.Expect(c.ask(replica, root, "acl", "setuser", "handmade", "on", ">secret", "+@all")).To(Equal("OK"))
	s.Expect(c.ask(primary, root, "acl", "setuser", shop.user, "~other:*")).To(Equal("OK"))
	s.Eventually(c.ask).WithArguments(replica, root, "acl", "users").ShouldNot(ContainSubstring("handmade"))
	s.Eventually(c.ask).WithArguments(primary, root, "acl", "list").ShouldNot(ContainSubstring("~other:*"))
	c.expectShopRules(members)
	c.remove()
}

func (c cluster) expectShopRules(members []world.Member) {
	c.t.Helper()
	try := func(m world.Member, as login, line string) error {
		var command []any
		for _, word := range strings.Fields(line) {
			command = append(command, word)
		}
		_, err := c.ask(m, as, command...)
		return err
	}
	for _, allowed := range []string{
		"set cart:1 tea", "get cart:1", "get price:tea", "set audit:1 sold", "publish orders.new 1", "incr visits:home", "ping", "cluster slots",
	} {
		c.Expect(try(primaries(members)[0], shop, allowed)).To(Succeed(), allowed)
	}
	for _, m := range members {
		for refused, cause := range map[string]string{
			"get other:1":       "key",
			"set price:tea 0":   "key",
			"get audit:1":       "key",
			"get visits:home":   "key",
			"publish staff 1":   "channel",
			"flushall":          "'flushall' command",
			"pubsub channels":   "'pubsub|channels' command",
			"config get *auth*": "'config|get' command",
		} {
			c.Expect(try(m, shop, refused)).To(MatchError(And(HavePrefix("NOPERM"), ContainSubstring(cause))), "%s on %s", refused, m.Name)
		}
		c.Expect(try(m, login{shop.user, "wrong"}, "ping")).To(MatchError(HavePrefix("WRONGPASS")))
		c.Expect(try(m, login{}, "get price:tea")).To(MatchError(HavePrefix("NOAUTH")))
	}
}
