package render_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
)

// admittedPattern draws what the CRDs admit, with a taste for what ACL lines give a meaning.
func admittedPattern() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{"(", ")", "*", "~", "&", "%R", "+@all", "#", ">", `\`, "[", "]", "|", "nopass", "é", "\u00a0", "\u2028", "a"})
	return rapid.OneOf(
		rapid.Map(rapid.SliceOfN(pieces, 1, 4), func(parts []string) string { return strings.Join(parts, "") }),
		rapid.StringMatching(`[^\x00-\x20"'\x7f-\x9f]{1,128}`),
		rapid.SampledFrom([]string{"*", "a", "{user}:*", "cache:[ab]?"}),
	)
}

// grant is one rule set, in the words of ACL GETUSER.
type grant struct {
	Keys, Channels []string
	// Reads is whether it has the role's one category, and Extra whatever else it allows beyond the client's commands.
	Reads bool
	Extra []string
}

// meant works out from the API's rules alone what a permission with the role "reader" grants.
func meant(permission v1.Permission) grant {
	reads, writes := map[string]bool{}, map[string]bool{}
	for _, key := range permission.Keys {
		reads[key.Pattern] = reads[key.Pattern] || key.Access != v1.KeyWrite
		writes[key.Pattern] = writes[key.Pattern] || key.Access != v1.KeyRead
	}
	want := grant{Reads: true}
	for pattern := range reads {
		prefix := map[[2]bool]string{{true, true}: "~", {true, false}: "%R~", {false, true}: "%W~"}[[2]bool{reads[pattern], writes[pattern]}]
		want.Keys = append(want.Keys, prefix+pattern)
	}
	for _, channel := range permission.Channels {
		want.Channels = append(want.Channels, "&"+channel)
	}
	return want.normal()
}

// normal sorts the patterns, and drops those that a wider one covers.
func (g grant) normal() grant {
	tidy := func(patterns []string, everything string) []string {
		if slices.Contains(patterns, everything) {
			return []string{everything}
		}
		return slices.Compact(slices.Sorted(slices.Values(patterns)))
	}
	g.Keys, g.Channels = tidy(g.Keys, "~*"), tidy(g.Channels, "&*")
	return g
}

// granted reads the rule sets out of a reply to ACL GETUSER.
func granted(reply []any) []grant {
	fields := map[any]any{}
	for pair := range slices.Chunk(reply, 2) {
		fields[pair[0]] = pair[1]
	}
	words := func(field string) []string {
		return strings.FieldsFunc(fields[field].(string), func(r rune) bool { return r == ' ' })
	}
	own := grant{Keys: words("keys"), Channels: words("channels")}
	for _, rule := range words("commands") {
		command, _, _ := strings.Cut(rule, "|")
		own.Reads = own.Reads || rule == "+@read"
		if !slices.Contains(strings.Fields("-@all +@read +ping +info +command +readonly +readwrite +asking +client +cluster"), command) {
			own.Extra = append(own.Extra, rule)
		}
	}
	all := []grant{own.normal()}
	selectors, _ := fields["selectors"].([]any)
	for _, selector := range selectors {
		all = append(all, granted(selector.([]any))...)
	}
	return all
}

func TestNoTextOfAPatternBecomesARule(t *testing.T) {
	permission := rapid.Custom(func(t *rapid.T) v1.Permission {
		key := rapid.Custom(func(t *rapid.T) v1.KeyRule {
			access := rapid.SampledFrom([]v1.KeyAccess{v1.KeyRead, v1.KeyWrite, v1.KeyReadWrite})
			return v1.KeyRule{Pattern: admittedPattern().Draw(t, "pattern"), Access: access.Draw(t, "access")}
		})
		return v1.Permission{
			RoleRef:  "reader",
			Keys:     rapid.SliceOfN(key, 0, 16).Draw(t, "keys"),
			Channels: rapid.SliceOfN(admittedPattern(), 0, 4).Draw(t, "channels"),
		}
	})
	inspector := bind("inspector", "[{roleRef: all, keys: []}]")
	for _, version := range toolbox.ValkeyVersions() {
		users, err := render.Users(inspector, nil, role)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		// A config may set this, and it must open no channel.
		m := newHost(t, version).mustStart(t, "configSettings: {acl-pubsub-default: allchannels}",
			map[string]string{aclPath: render.ACLFile(render.UserLines(users), passwords).Text})
		server := m.login(t, "inspector", userPassword)

		rapid.Check(t, func(t *rapid.T) {
			g, ctx := NewWithT(t), t.Context()
			binding := bind("user", "[]")
			binding[0].Permissions = rapid.SliceOfN(permission, 1, 3).Draw(t, "permissions")
			var want []grant
			closesSelector := false
			for i, permission := range binding[0].Permissions {
				want = append(want, meant(permission))
				closes := func(pattern string) bool { return i > 0 && strings.HasSuffix(pattern, ")") }
				closesSelector = closesSelector || slices.ContainsFunc(permission.Channels, closes) ||
					slices.ContainsFunc(permission.Keys, func(key v1.KeyRule) bool { return closes(key.Pattern) })
			}
			users, err := render.Users(inspector, binding, role)
			g.Expect(err != nil).To(Equal(closesSelector), "%v", err)
			if err != nil {
				return
			}
			file := render.ACLFile(render.UserLines(users), passwords)
			writeFile(t, m.root, aclPath, file.Text)
			g.Expect(server.Do(ctx, "acl", "load").Err()).To(Succeed())
			g.Expect(server.ACLList(ctx).Result()).To(HaveLen(file.Users))

			// The operator tries the same rules as arguments before they reach the file.
			trial := []any{"acl", "setuser", "trial"}
			for _, rule := range users[len(users)-1].Rules {
				trial = append(trial, rule)
			}
			g.Expect(server.Do(ctx, trial...).Err()).To(Succeed())
			for _, name := range []string{"user", "trial"} {
				g.Expect(server.Do(ctx, "acl", "getuser", name).Slice()).To(And(
					WithTransform(granted, Equal(want)),
					ContainElement(ConsistOf(hashOf(userPassword))),
				), name)
			}
		})
	}
}
