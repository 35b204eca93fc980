package render_test

import (
	"crypto/sha256"
	"encoding/hex"
	"flag"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/internal/rig/seeded"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestMain(m *testing.M) { seeded.Main(m) }

func golden(t *testing.T, name, text string) {
	t.Helper()
	g, path := NewWithT(t), filepath.Join("testdata", name)
	if *update {
		g.Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
	}
	stored, err := os.ReadFile(path)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(text).To(Equal(string(stored)), "if the change is meant, run the test with -update")
}

func parse[T any](text string) *T {
	var value T
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		panic(err)
	}
	return &value
}

func newCluster() *v1.ValkeyCluster {
	return parse[v1.ValkeyCluster]("metadata: {name: cache, namespace: shop, uid: cluster-uid}")
}

func newNode(cluster *v1.ValkeyCluster, template string, aim *v1.Aim) *v1.ValkeyNode {
	node := render.Node(cluster, 7, 2, v1.JoinReplica, *parse[v1.MemberTemplate](template), aim)
	node.UID = "node-uid"
	return node
}

const (
	plainTemplate = `{image: "valkey/valkey:9.0.3", placement: {zoneSpread: required}, networking: {preferredEndpointType: IP}}`
	fullTemplate  = `
image: valkey/valkey:9.1.0
cpu: 500m
memory: 1Gi
configSettings: {save: 900 1, cluster-node-timeout: "3000", port: "1", cluster-announce-ip: 10.0.0.1}
tlsSecret: cache-tls
placement: {zones: [a, b, c], zoneSpread: required, nodeSelector: {pool: cache}}
networking: {preferredEndpointType: Hostname, clusterDomain: corp.example}
exporter: {image: "oliver006/redis_exporter", resources: {memory: 64Mi}}
pod:
  tolerations: [{key: dedicated, operator: Exists}]
  priorityClassName: system-cluster-critical
  serviceAccountName: valkey
  imagePullSecrets: [{name: registry}]
  labels: {team: shop, app.kubernetes.io/instance: other, valkey.gomomento.com/synced: "true"}
  annotations: {example.com/owner: platform}
  securityContext: {runAsUser: 1234}`
)

var passwords = render.Passwords{Operator: []string{"operator"}, Replication: []string{"repl"}, Reload: "reload", Exporter: "exporter"}

const userPassword = "secret"

func hashOf(password string) string {
	sum := sha256.Sum256([]byte(password))
	return hex.EncodeToString(sum[:])
}

func role(name string) *v1.ValkeyRole {
	spec, exists := map[string]string{
		"all":    `{categories: [{name: all, access: allow}]}`,
		"reader": `{categories: [{name: read, access: allow}]}`,
		"app": `{categories: [{name: read, access: allow}, {name: Write, access: allow}, {name: pubsub, access: allow}, {name: dangerous, access: deny}],
			commands: [{name: DEL, access: deny}, {name: config, subcommand: get, access: allow}]}`,
		"blind": `{commands: [{name: cluster, access: deny}, {name: client, subcommand: ID, access: deny}, {name: info, access: deny}]}`,
	}[name]
	if !exists {
		return nil
	}
	return &v1.ValkeyRole{Spec: *parse[v1.ValkeyRoleSpec](spec)}
}

// bind gives a user permissions, written as YAML, and userPassword.
func bind(user, permissions string) []v1.AclBinding {
	return []v1.AclBinding{{Username: user, PasswordHashes: []string{hashOf(userPassword)}, Permissions: *parse[[]v1.Permission](permissions)}}
}
