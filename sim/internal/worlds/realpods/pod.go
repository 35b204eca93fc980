package realpods

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/internal/rig/valkeyproc"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
)

// A kubelet takes this much of the log for a termination message.
const (
	messageLines = 80
	messageBytes = 2048
)

// Pod is a started container, and a platform.Process.
type Pod struct {
	platform.Container

	post        func(func())
	binaries    string
	server      *valkeyproc.Server
	hung        atomic.Bool
	limit       atomic.Int64
	outOfMemory atomic.Bool

	mu      sync.Mutex
	volumes *volumes
	// history holds each content that a mounted file has had.
	history map[string][]string
	// mountErr is why the server was killed, if its files could not be refreshed.
	mountErr error
}

// Mount implements platform.Process.
func (p *Pod) Mount(files platform.Files) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.remember(files)
	if err := p.volumes.write(files); err != nil {
		p.mountErr = err
		p.server.Kill()
	}
}

func (p *Pod) remember(files platform.Files) {
	if p.history == nil {
		p.history = map[string][]string{}
	}
	for name, text := range files {
		if !slices.Contains(p.history[name], text) {
			p.history[name] = append(p.history[name], text)
		}
	}
}

// Versions returns every content that a mounted file has had, any of which the server may have read.
func (p *Pod) Versions(path string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.history[path])
}

// Terminate implements platform.Process.
func (p *Pod) Terminate() { p.server.Terminate() }

// Kill implements platform.Process.
func (p *Pod) Kill() { p.server.Kill() }

// Running says whether the process exists.
func (p *Pod) Running() bool {
	_, ended := p.server.ExitCode()
	return !ended
}

// Exited implements platform.Process.
func (p *Pod) Exited() (platform.Exit, bool) {
	code, ended := p.server.ExitCode()
	exit := platform.Exit{Code: int32(code)}
	if p.OutOfMemory() {
		exit.Reason = "OOMKilled"
	}
	if ended && code != 0 && p.Spec.TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError {
		log := p.Log(messageLines)
		exit.Message = strings.ToValidUTF8(log[max(0, len(log)-messageBytes):], "")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.mountErr != nil {
		exit.Message = "the simulator could not refresh the pod's files: " + p.mountErr.Error()
	}
	return exit, ended
}

// Log returns the last lines of the server's output, with the paths that a container would show.
func (p *Pod) Log(lines int) string {
	return strings.ReplaceAll(p.server.LogTail(lines), p.volumes.root, "")
}

// SetHung freezes or thaws the process.
func (p *Pod) SetHung(hung bool) {
	if p.hung.Store(hung); hung {
		p.server.Hang()
	} else {
		p.server.Resume()
	}
	p.post(p.Notify)
}

// Hung says whether the process is frozen.
func (p *Pod) Hung() bool { return p.hung.Load() }

// StartProbe implements platform.BackgroundProber.
func (p *Pod) StartProbe(done func(platform.Health)) {
	go func() {
		health := p.Probe()
		p.post(func() { done(health) })
	}()
}

// Probe implements platform.Process by running the pod's own readiness command,
// which holds both halves of platform.Health.
func (p *Pod) Probe() platform.Health {
	probe := p.Spec.ReadinessProbe
	if p.Hung() || probe == nil || probe.Exec == nil || len(probe.Exec.Command) == 0 {
		return platform.Health{}
	}
	command := p.volumes.hostWords(probe.Exec.Command)
	for i, word := range command {
		switch word {
		case "127.0.0.1", "localhost":
			command[i] = p.Address.String()
		case "valkey-cli":
			command[i] = p.binaries + "/valkey-cli"
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(cmp.Or(probe.TimeoutSeconds, 1))*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	passed := cmd.Run() == nil
	return platform.Health{Answers: passed, KnowsSlots: passed}
}
