package realpods_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
	"github.com/valkeyoperator/valkey-operator/internal/rig/valkeyproc"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/realpods"
)

const conf = "dir \"/data\"\naclfile \"/etc/valkey/users.acl\"\nsave \"\"\nprotected-mode \"no\"\n"

func files(conf, users string) platform.Files {
	return platform.Files{"/etc/valkey/valkey.conf": conf, "/etc/valkey/users.acl": users}
}

// start runs a container, and returns a channel that hears of its exit.
func start(t *testing.T, conf string) (*realpods.Pod, <-chan struct{}) {
	t.Helper()
	g := NewWithT(t)
	for _, version := range toolbox.ValkeyVersions() {
		tooltest.Valkey(t, version)
	}
	subnet, err := valkeyproc.ReserveSubnet()
	tooltest.Need(t, err)
	t.Cleanup(func() { g.Expect(subnet.Close()).To(Succeed()) })
	runtime, err := realpods.New(t.Context(), t.TempDir(), func(call func()) { call() })
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(runtime.Close)
	g.Expect(runtime.HasImage("valkey/valkey:8.0.0")).To(MatchError(ContainSubstring(toolbox.NewestValkey)))

	exited := make(chan struct{})
	process, err := runtime.Start(platform.Container{
		Pod: &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "p"}}, Address: subnet.Addr(0), Files: files(conf, ""), Notify: func() { close(exited) },
		Command: []string{"valkey-server", "/etc/valkey/valkey.conf"},
		Spec: &corev1.Container{
			Image:                    "registry:5000/valkey:" + toolbox.OldestValkey + "-alpine",
			VolumeMounts:             []corev1.VolumeMount{{Name: "data", MountPath: "/data"}, {Name: "etc", MountPath: "/etc/valkey", ReadOnly: true}},
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
			ReadinessProbe: &corev1.Probe{TimeoutSeconds: 30, ProbeHandler: corev1.ProbeHandler{
				Exec: &corev1.ExecAction{Command: []string{"valkey-cli", "-h", "127.0.0.1", "ping"}},
			}},
		},
	})
	g.Expect(err).NotTo(HaveOccurred())
	return process.(*realpods.Pod), exited
}

func TestAServerSeesItsVolumesChange(t *testing.T) {
	g := NewWithT(t)
	pod, exited := start(t, conf)
	g.Eventually(pod.Probe, time.Minute).Should(HaveField("Answers", true))
	client := redis.NewClient(&redis.Options{Addr: pod.Address.String() + ":6379"})
	t.Cleanup(func() { g.Expect(client.Close()).To(Succeed()) })
	g.Expect(client.Info(t.Context(), "server").Result()).To(ContainSubstring("valkey_version:" + toolbox.OldestValkey))

	pod.Mount(files(conf, "user ada on\n"))
	g.Expect(client.Do(t.Context(), "acl", "load").Err()).To(Succeed())
	g.Expect(client.ACLUsers(t.Context()).Result()).To(ContainElement("ada"))

	pod.Terminate()
	g.Eventually(exited, time.Minute).Should(BeClosed())
	exit, _ := pod.Exited()
	g.Expect(exit).To(BeZero())
	g.Expect(pod.Probe()).To(BeZero())
}

func TestARefusedSettingEndsUpInTheTerminationMessage(t *testing.T) {
	g := NewWithT(t)
	pod, exited := start(t, conf+"no-such-setting \"1\"\n")
	g.Eventually(exited, time.Minute).Should(BeClosed())
	exit, _ := pod.Exited()
	g.Expect(exit).To(And(HaveField("Code", int32(1)), HaveField("Message", ContainSubstring("no-such-setting"))))
}
