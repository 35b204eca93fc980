package menu_test

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
)

func TestATemplateHoldsTheValuesInEffect(t *testing.T) {
	for spec, want := range map[string]string{
		``: `placement: {zoneSpread: required}, networking: {preferredEndpointType: IP, clusterDomain: cluster.local}`,
		`tls: {secretRef: s}, networking: {clusterDomain: Corp.example.}, placement: {zones: [b, a], zoneSpread: bestEffort}`: `tlsSecret: s,
			placement: {zones: [a, b], zoneSpread: bestEffort}, networking: {preferredEndpointType: Hostname, clusterDomain: corp.example}`,
		`tls: {secretRef: s}, networking: {preferredEndpointType: IP}, placement: {nodeSelector: {pool: a}}`: `tlsSecret: s,
			placement: {nodeSelector: {pool: a}, zoneSpread: required}, networking: {preferredEndpointType: IP, clusterDomain: cluster.local}`,
	} {
		cluster := parse[v1.ValkeyCluster]("spec: {" + spec + "}")
		before := cluster.DeepCopy()
		template := menu.Template(menu.Profile{Image: "i", Memory: "1Gi"}, cluster, v1.ZoneSpreadRequired)
		NewWithT(t).Expect(&template).To(Equal(parse[v1.MemberTemplate]("{image: i, memory: 1Gi, " + want + "}")))
		NewWithT(t).Expect(cluster).To(Equal(before))
	}
}

func TestOutdated(t *testing.T) {
	for _, c := range []struct{ have, want, says string }{
		{`image: a`, `image: b`, `image a -> b`},
		{`cpu: "1"`, ``, `cpu 1 -> unset`},
		{`memory: 1Gi`, `memory: 1G`, `memory 1Gi -> 1G`},
		{`configSettings: {a: "1", b: "1", c: "1"}`, `configSettings: {a: "1", b: "2"}`, `setting b "1" -> "2"`},
		{``, `configSettings: {save: ""}`, `setting save unset -> ""`},
		{`tlsSecret: a`, `tlsSecret: b`, `TLS Secret a -> b`},
		{`placement: {zones: [a, b]}`, `placement: {zones: [a]}`, `zones [a b] -> [a]`},
		{``, `placement: {nodeSelector: {pool: a}}`, `nodeSelector pool unset -> "a"`},
		{``, `networking: {preferredEndpointType: Hostname}`, `endpoint type IP -> Hostname`},
		{`tlsSecret: a`, `tlsSecret: a, networking: {clusterDomain: corp}`, `cluster domain cluster.local -> corp`},
		{`pod: {tolerations: [{key: a}]}`, `pod: {tolerations: [{key: a, tolerationSeconds: 0}]}`, `pod tolerations changed`},
		{``, `pod: {imagePullSecrets: [{name: a}]}`, `pod imagePullSecrets changed`},
		{``, `pod: {securityContext: {runAsUser: 5}}`, `pod securityContext changed`},
		{``, `pod: {priorityClassName: a}`, `pod priorityClassName unset -> a`},
		{``, `pod: {serviceAccountName: a}`, `pod serviceAccountName unset -> a`},
		{``, `pod: {labels: {a: b}}`, `pod label a unset -> "b"`},
		{`pod: {annotations: {a: b}}`, ``, `pod annotation a "b" -> unset`},
		{``, `exporter: {image: a}`, `exporter image unset -> a`},
		{`exporter: {image: a}`, `exporter: {image: a, resources: {cpu: 1m}}`, `exporter cpu unset -> 1m`},
		{`exporter: {image: a}`, `exporter: {image: a, resources: {memory: 1Mi}}`, `exporter memory unset -> 1Mi`},

		{have: `cpu: "1", memory: 1Gi`, want: `cpu: 1000m, memory: 1024Mi`},
		{have: `placement: {zones: [a, b], zoneSpread: required}`, want: `placement: {zones: [b, a]}`},
		{have: `networking: {clusterDomain: a}`, want: `networking: {clusterDomain: b, preferredEndpointType: IP}`},
		{have: `tlsSecret: a`, want: `tlsSecret: a, networking: {clusterDomain: cluster.local., preferredEndpointType: Hostname}`},
		{have: `pod: {tolerations: [{key: a}, {key: b}]}`, want: `pod: {tolerations: [{key: b, operator: Equal}, {key: a}]}`},
		{have: `exporter: {image: a}`, want: `exporter: {image: a, resources: {}}`},
		{want: `configSettings: {}, placement: {zones: []}, networking: {}, pod: {labels: {}, tolerations: [], securityContext: {sysctls: []}}`},
	} {
		have, want := parse[v1.MemberTemplate]("{"+c.have+"}"), parse[v1.MemberTemplate]("{"+c.want+"}")
		NewWithT(t).Expect(menu.Outdated(have, want)).To(Equal(c.says), "%s to %s", c.have, c.want)
		NewWithT(t).Expect(menu.Outdated(want, have) == "").To(Equal(c.says == ""), "%s to %s", c.want, c.have)
	}
}

func TestComparingEqualTemplatesAllocatesNothing(t *testing.T) {
	have := parse[v1.MemberTemplate](`{image: a, cpu: "1", memory: 1Gi, configSettings: {hz: "20"}, tlsSecret: s,
		placement: {zones: [a, b], nodeSelector: {a: b}}, networking: {clusterDomain: corp}, exporter: {image: e},
		pod: {tolerations: [{key: a}], labels: {a: b}, securityContext: {runAsUser: 5}}}`)
	want := have.DeepCopy()
	NewWithT(t).Expect(testing.AllocsPerRun(10, func() { menu.Outdated(have, want) })).To(BeZero())
}
