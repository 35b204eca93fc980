package toolbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
)

// bareMachine has an empty cache, and on its PATH only the folder that it returns.
func bareMachine(t *testing.T) (path string) {
	path = t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("KUBEBUILDER_ASSETS", "")
	t.Setenv("PATH", path)
	return path
}

func script(dir, name, body string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body), 0o755)
}

func errOf(_ string, err error) error { return err }

func TestManyCallersInstallOnce(t *testing.T) {
	g := NewWithT(t)
	bareMachine(t)
	var installs atomic.Int32
	kit := kit{name: "kit", programs: []string{"tool"}, fallback: func(_ context.Context, prefix string) error {
		installs.Add(1)
		return script(filepath.Join(prefix, "bin"), "tool", "")
	}}
	var callers sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		callers.Go(func() { _, errs[i] = kit.provide(t.Context()) })
	}
	callers.Wait()
	g.Expect(errors.Join(errs...)).To(Succeed())
	g.Expect(installs.Load()).To(BeEquivalentTo(1))
}

func TestAnInterruptedInstallStartsOver(t *testing.T) {
	g := NewWithT(t)
	bareMachine(t)
	outcome := errors.New("disk full")
	kit := kit{name: "kit", programs: []string{"tool"}, fallback: func(_ context.Context, prefix string) error {
		g.Expect(prefix).NotTo(BeADirectory())
		return errors.Join(script(filepath.Join(prefix, "bin"), "tool", ""), outcome)
	}}
	g.Expect(errOf(kit.provide(t.Context()))).To(MatchError("cannot install kit: disk full"))
	g.Expect(errOf(kit.provide(t.Context()))).To(MatchError(outcome))
	outcome = nil
	g.Expect(kit.provide(t.Context())).To(BeADirectory())
}

func TestAssetsComeFirst(t *testing.T) {
	g := NewWithT(t)
	bareMachine(t)
	assets := t.TempDir()
	t.Setenv("KUBEBUILDER_ASSETS", assets)
	g.Expect(script(assets, "etcd", "")).To(Succeed())
	g.Expect(errOf(ControlPlane(t.Context()))).To(MatchError(And(HavePrefix("KUBEBUILDER_ASSETS"), HaveSuffix("kube-apiserver"))))
	g.Expect(errors.Join(script(assets, "kube-apiserver", ""), script(assets, "kubectl", ""))).To(Succeed())
	g.Expect(ControlPlane(t.Context())).To(Equal(assets))
	g.Expect(Program(t.Context(), "kubectl")).To(Equal(filepath.Join(assets, "kubectl")))
}

func TestWithoutMicromambaGoFetchesTheControlPlane(t *testing.T) {
	g := NewWithT(t)
	path, assets := bareMachine(t), t.TempDir()
	g.Expect(errors.Join(script(path, "go", "echo "+assets), script(assets, "etcd", ""), script(assets, "kube-apiserver", ""))).To(Succeed())
	dir, err := ControlPlane(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.Readlink(dir)).To(Equal(assets))
}

func TestValkeyOnPathMustHaveTheVersion(t *testing.T) {
	g := NewWithT(t)
	path := bareMachine(t)
	g.Expect(errors.Join(
		script(path, "valkey-server", "echo Valkey server v="+NewestValkey+" sha=0"),
		script(path, "valkey-cli", ""),
		script(path, "micromamba", "echo nothing provides it >&2; exit 1"))).To(Succeed())
	g.Expect(Valkey(t.Context(), NewestValkey)).To(Equal(path))
	g.Expect(errOf(Valkey(t.Context(), OldestValkey))).To(MatchError(And(
		ContainSubstring("--override-channels --channel conda-forge valkey-server="+OldestValkey), HaveSuffix("nothing provides it"))))
}

func TestErrorsSayWhatIsMissing(t *testing.T) {
	g := NewWithT(t)
	bareMachine(t)
	g.Expect(errOf(Valkey(t.Context(), "../8"))).To(MatchError(ContainSubstring("on offer are 9.0.3 and 9.1.0")))
	g.Expect(errOf(Valkey(t.Context(), NewestValkey))).To(MatchError(ContainSubstring("a C compiler")))
	g.Expect(errOf(Program(t.Context(), "kind"))).To(MatchError(ContainSubstring("on offer are kubectl")))
	g.Expect(errOf(Program(t.Context(), "promtool"))).To(MatchError(ContainSubstring("install Prometheus")))
}
