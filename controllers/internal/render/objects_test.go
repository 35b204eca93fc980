package render_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
	"github.com/valkeyoperator/valkey-operator/internal/rig/kubetest"
)

// manifests renders one object of each kind.
func manifests(t *testing.T, template string, aim *v1.Aim) string {
	cluster := newCluster()
	cluster.Spec.PodAnnotations = map[string]string{"example.com/owner": "shop", "example.com/tier": "gold"}
	node := newNode(cluster, template, aim)
	before := node.DeepCopy()
	var text strings.Builder
	for _, o := range []struct {
		apiVersion, kind string
		object           client.Object
	}{
		{"v1", "Service", render.Service(cluster)},
		{"policy/v1", "PodDisruptionBudget", render.Budget(cluster, 2, 0)},
		{"v1", "ConfigMap", render.ACLConfigMap(cluster, "user default off\n")},
		{v1.GroupVersion.String(), "ValkeyNode", node},
		{"v1", "ConfigMap", render.Conf(node)},
		{"v1", "Pod", render.Pod(cluster, node)},
	} {
		body, err := yaml.Marshal(o.object)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		text.WriteString("---\napiVersion: " + o.apiVersion + "\nkind: " + o.kind + "\n" + string(body))
	}
	NewWithT(t).Expect(node).To(Equal(before), "rendering changes no argument")
	return text.String()
}

func TestGoldenObjects(t *testing.T) {
	golden(t, "plain.yaml", manifests(t, plainTemplate, nil))
	golden(t, "full.yaml", manifests(t, fullTemplate, &v1.Aim{Zone: "b", Strict: true}))
}

func TestObjectsAreAdmittedInARestrictedNamespace(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	admin := kubetest.Start(t).Admin
	const crds = "../../../deploy/crds.json"
	admin.Must(t, "create", "-f", crds)
	admin.Apply(t, `{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}}`)
	admin.Must(t, "wait", "--for=condition=Established", "-f", crds)
	create := func(text string) error {
		file := writeFile(t, t.TempDir(), "objects.yaml", text)
		_, err := admin.Kubectl("create", "--dry-run=server", "-f", file)
		return err
	}
	g.Expect(create(manifests(t, plainTemplate, nil) +
		manifests(t, fullTemplate, &v1.Aim{Zone: "b", Strict: true}) +
		manifests(t, `{image: i, pod: {securityContext: {runAsNonRoot: true}}}`, &v1.Aim{Avoid: []string{"a"}}))).To(Succeed())
	g.Expect(create(manifests(t, `{image: i, pod: {securityContext: {runAsUser: 0}}}`, nil))).To(MatchError(ContainSubstring("violates PodSecurity")))
}

func TestNodeNamesDoNotRepeat(t *testing.T) {
	t.Parallel()
	g, cluster := NewWithT(t), newCluster()
	seen := make(map[string]struct{}, 1<<20)
	for serial := range int64(1 << 20) {
		seen[render.NodeName(cluster, serial)] = struct{}{}
	}
	g.Expect(len(seen)).To(Equal(1 << 20))
	first := render.NodeName(cluster, 0)
	g.Expect(first).To(And(MatchRegexp("^cache-[0-9a-f]{5}$"), Equal(render.NodeName(cluster, 1<<20))))
	cluster.UID = "another"
	g.Expect(render.NodeName(cluster, 0)).NotTo(Equal(first))
}

func TestAConfigCannotSetWhatTheOperatorLeavesUnset(t *testing.T) {
	node := newNode(newCluster(), `{configSettings: {tls-port: "1", tls-cluster: "yes", cluster-announce-hostname: a,
		cluster-preferred-endpoint-type: hostname, daemonize: "yes", cluster-databases: "2", repl-diskless-sync-max-replicas: "1"}}`, nil)
	NewWithT(t).Expect(node.Spec.ValkeySettings).To(Equal(newNode(newCluster(), "{}", nil).Spec.ValkeySettings))
}

func TestMaxMemory(t *testing.T) {
	g := NewWithT(t)
	for template, want := range map[string]int64{
		`{}`:            0,
		`{memory: 4Gi}`: 3 << 30,
		`{memory: 4Gi, configSettings: {maxmemory: 1GB}}`: 1 << 30,
		`{memory: 4Gi, configSettings: {maxmemory: "0"}}`: 0,
		`{configSettings: {maxmemory: 5m}}`:               5e6,
	} {
		node := newNode(newCluster(), template, nil)
		g.Expect(model.BudgetOf(&node.Spec.MemberTemplate, 0).MaxMemory).To(Equal(want), template)
		rendered, _ := settings.ParseMemory(node.Spec.ValkeySettings["maxmemory"])
		g.Expect(rendered).To(Equal(want), template)
	}
	for _, value := range []string{"", "mb", "1Gi", "-1", "1.5gb", "1 gb", "9999999999gb"} {
		_, ok := settings.ParseMemory(value)
		g.Expect(ok).To(BeFalse(), value)
	}
}

func TestPlacement(t *testing.T) {
	const zone = "key: topology.kubernetes.io/zone"
	required := func(terms string) string {
		return "requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [" + terms + "]}]}"
	}
	for _, c := range []struct {
		placement, aim, affinity string
		spread                   int
	}{
		{placement: "{zoneSpread: bestEffort}", aim: "{}"},
		{placement: "{zoneSpread: required}", aim: "{}", spread: 1},
		{placement: "{zoneSpread: required, zones: [a]}", aim: "{}", affinity: required("{" + zone + ", operator: In, values: [a]}")},
		{placement: "{zoneSpread: required}", aim: "{avoid: [a], strict: true}",
			affinity: required("{" + zone + ", operator: NotIn, values: [a]}, {" + zone + ", operator: Exists}")},
		{placement: "{zones: [a, b]}", aim: "{zone: b}", affinity: required("{"+zone+", operator: In, values: [a, b]}") +
			"\npreferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{" + zone + ", operator: In, values: [b]}]}}]"},
	} {
		g := NewWithT(t)
		pod := render.Pod(newCluster(), newNode(newCluster(), "placement: "+c.placement, parse[v1.Aim](c.aim))).Spec
		g.Expect(&pod.Affinity.NodeAffinity).To(Equal(parse[*corev1.NodeAffinity](c.affinity)), "%+v", c)
		g.Expect(pod.TopologySpreadConstraints).To(HaveLen(c.spread), "%+v", c)
		g.Expect(pod.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution).To(BeEmpty())
	}
}

func TestAPlatformMayAssignTheUser(t *testing.T) {
	pod := render.Pod(newCluster(), newNode(newCluster(), "pod: {securityContext: {runAsNonRoot: true}}", nil))
	NewWithT(t).Expect(pod.Spec.SecurityContext).To(Equal(parse[corev1.PodSecurityContext]("{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}")))
}

func TestABudgetKeepsAllButOneCopy(t *testing.T) {
	for replicas, kept := range []int{1, 1, 2, 3} {
		NewWithT(t).Expect(render.Budget(newCluster(), 0, replicas).Spec.MinAvailable.IntValue()).To(Equal(kept))
	}
}
