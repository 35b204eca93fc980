package search

import (
	"fmt"
	"strconv"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/fault"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

func (d dice) edit() move {
	switch d.Weighted(28, 22, 14, 14, 12, 4, 6) {
	case 0:
		return d.resize()
	case 1:
		return d.roll()
	case 2:
		return d.maintain()
	case 3:
		return d.editInPlace()
	case 4:
		return d.mistake()
	case 5:
		return d.meddle()
	}
	if d.cluster.tls {
		return d.renew().withTLS()
	}
	return d.resize()
}

func (d dice) resize() move {
	shards := object{"shards": int64(oneOf(d, d.ShardCount(), max(d.cluster.shards-1, 1), min(d.cluster.shards+1, 12)))}
	switch d.Weighted(6, 3, 1) {
	case 0:
		if d.cluster.full && d.Chance(0.5) {
			return do(allowEviction(), patchCluster(shards))
		}
		return do(patchCluster(shards))
	case 1:
		return do(patchCluster(object{"replicasPerShard": int64(d.replicas())}))
	}
	shards["replicasPerShard"] = int64(d.replicas())
	return do(patchCluster(shards))
}

func (d dice) config(spec object) scenario.Step {
	return patch(kube.ValkeyConfig, d.cluster.name, spec)
}

// roll draws an edit that replaces members. Some are undone, perhaps midway.
func (d dice) roll() move {
	if d.cluster.tls && d.Chance(0.15) {
		rename := patchCluster(object{"tls": object{"secretRef": d.cluster.name + secondSecret}})
		return do(certificate(d.cluster.name, secondSecret, "ca", "ca", "next-ca"), rename).withTLS()
	}
	switch d.IntN(11) {
	case 0:
		return do(patch(kube.ValkeyConfig, "base", object{"imageRef": "new"}))
	case 1:
		return do(d.config(object{"imageRef": "new"})).then(d.config(object{"imageRef": nil}))
	case 2:
		return do(patch(kube.ValkeyImage, "old", object{"tag": "9.0.3-alpine"}))
	case 3:
		return do(d.config(object{"resources": object{"memory": oneOf(d, "32Mi", "128Mi"), "cpu": "200m"}}))
	case 4:
		return do(d.config(object{"valkey": object{"timeout": strconv.Itoa(60 + d.IntN(60))}}))
	case 5:
		return do(d.config(oneOf(d, object{"pod": object{"labels": object{"team": "cache"}}}, object{"exporter": object{"image": "exporter:1.0.0"}})))
	case 6:
		var zones []any
		for _, i := range d.Perm(d.plan.zones)[:1+d.IntN(d.plan.zones)] {
			zones = append(zones, fault.ZoneName(i))
		}
		return do(patchCluster(object{"placement": object{"zones": zones}}))
	case 7:
		return do(patchCluster(object{"placement": object{"nodeSelector": object{"pool": "cache"}}}))
	case 8:
		return do(patchCluster(object{"networking": object{"preferredEndpointType": "Hostname", "clusterDomain": otherDomain}}))
	}
	return do(patchCluster(object{"networking": object{"preferredEndpointType": oneOf(d, "IP", "Hostname")}}))
}

func (d dice) maintain() move {
	nodes, lasts := d.Nodes(), d.Between(5*time.Second, 2*time.Minute)
	switch d.IntN(5) {
	case 0:
		return do(scenario.Step{Cordon: nodes, For: lasts})
	case 1:
		return do(scenario.Step{Taint: &scenario.Taint{Nodes: nodes, Key: oneOf(d, "karpenter.sh/disrupted", "ToBeDeletedByClusterAutoscaler")}, For: lasts})
	case 2:
		return do(scenario.Step{AddNodes: new(fault.Zone(d.IntN(d.plan.zones), 1))}, scenario.Step{Drain: nodes})
	}
	return do(scenario.Step{Drain: nodes, For: lasts})
}

func (d dice) editInPlace() move {
	token := strconv.Itoa(d.IntN(1000))
	switch d.IntN(8) {
	case 0:
		return do(patchCluster(object{"acl": binding("user-"+token, "app")}))
	case 1:
		return do(d.config(object{"acl": binding("platform", "app")}), patch(kube.ValkeyRole, "app", object{"commands": []any{object{"name": "keys", "access": "deny"}}}))
	case 2:
		return do(patchCluster(object{"podAnnotations": object{"example.com/note": token}})).then(patchCluster(object{"podAnnotations": nil}))
	case 3:
		return do(annotate(v1alpha1.AnnotationRotateCredentials, token))
	case 4:
		return do(patchCluster(object{"paused": true})).then(patchCluster(object{"paused": nil}))
	case 5:
		if d.plan.zones > 1 {
			return do(patchCluster(object{"placement": object{"zoneSpread": oneOf(d, "required", "bestEffort")}}))
		}
	}
	return do(annotate(v1alpha1.AnnotationFailover, fmt.Sprintf("%d/%s", d.IntN(d.cluster.shards), token)))
}

// mistake draws an edit that cannot be carried out, and its correction.
func (d dice) mistake() move {
	switch d.IntN(7) {
	case 0:
		return do(d.config(object{"imageRef": oneOf(d, "mistyped", "missing")})).then(d.config(object{"imageRef": nil}))
	case 1:
		return do(patchCluster(object{"configRef": "missing"})).then(patchCluster(object{"configRef": d.cluster.name}))
	case 2:
		key := oneOf(d, "maxmemory-polcy", "requirepass")
		return do(d.config(object{"valkey": object{key: "x"}})).then(d.config(object{"valkey": object{key: nil}}))
	case 3:
		return do(patchCluster(object{"placement": object{"nodeSelector": object{"pool": "missing"}}})).then(patchCluster(object{"placement": object{"nodeSelector": nil}}))
	case 4:
		return do(patchCluster(object{"acl": binding("user", "missing")})).then(patchCluster(object{"acl": nil}))
	case 5:
		unknown := patch(kube.ValkeyRole, "app", object{"commands": []any{object{"name": "nosuch", "access": "allow"}}})
		return do(patchCluster(object{"acl": binding("user", "app")}), unknown).then(patch(kube.ValkeyRole, "app", object{"commands": nil}))
	}
	return do(d.config(object{"imageRef": "mistyped"})).then(d.config(object{"imageRef": "new"}))
}

// meddle draws an edit of what the operator owns.
func (d dice) meddle() move {
	remove := func(ref scenario.Ref) move { return do(scenario.Step{Delete: &scenario.Delete{Ref: ref}}) }
	auth := scenario.Ref{Kind: kube.Secret, Name: d.cluster.name + "-operator-auth"}
	switch d.IntN(10) {
	case 8, 9:
		return d.applyAgain()
	case 0:
		return remove(oneOf(d, auth, scenario.Ref{Kind: kube.Service}, scenario.Ref{Kind: kube.ConfigMap, Name: d.cluster.name + "-acl"}))
	case 1:
		return remove(scenario.Ref{Kind: oneOf(d, kube.ConfigMap, kube.Budget), Of: d.Member()})
	case 2, 3:
		return do(scenario.Step{WipeStatus: true})
	case 4, 5:
		// With the passwords in force gone too, the operator is locked out.
		return do(scenario.Step{Patch: &scenario.Patch{Ref: auth, Data: scenario.Fields{inForceKey: nil}, StringData: scenario.Fields{"operator-password": d.password()}}})
	}
	return do(scenario.Step{Patch: &scenario.Patch{Ref: auth, StringData: scenario.Fields{oneOf(d, "operator-password", "repl-password"): d.password()}}})
}

// applyAgain deletes the cluster, with its members or without, and restores whatever has gone.
func (d dice) applyAgain() move {
	gone := &scenario.Expectation{Gone: true}
	deletion := &scenario.Delete{}
	if d.Chance(0.6) {
		gone, deletion.Propagation = &scenario.Expectation{Objects: []scenario.ObjectExpect{{Absent: true}}}, "Orphan"
	}
	return do(scenario.Step{SaveObjects: true}, scenario.Step{Delete: deletion}, scenario.Step{Wait: &scenario.Wait{Until: gone}}, scenario.Step{RestoreObjects: true})
}

const inForceKey = "operator-password-in-force"

func (d dice) password() string { return fmt.Sprintf("chosen-%016x", d.Uint64()) }

// renew draws a change of the TLS Secret. The first authority is never dropped, so the last word is always one that members can trust.
func (d dice) renew() move {
	good := certificate(d.cluster.name, firstSecret, "ca", "ca", "next-ca")
	switch d.IntN(4) {
	case 0:
		return do(good, settle(time.Minute), certificate(d.cluster.name, firstSecret, "next-ca", "ca", "next-ca")).then(good)
	case 1:
		broken := certificate(d.cluster.name, firstSecret, "ca", "ca")
		broken.Certificate.WrongKey = true
		return do(oneOf(d, broken, scenario.Step{Delete: &scenario.Delete{Ref: scenario.Ref{Kind: kube.Secret, Name: d.cluster.name + firstSecret}}})).then(good)
	}
	return do(good)
}
