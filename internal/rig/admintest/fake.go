package admintest

import (
	"crypto/tls"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/admin/goredis"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
	"github.com/valkeyoperator/valkey-operator/valkeyfake/resp"
)

type fakeWorld struct {
	Ports
	t       testing.TB
	network *valkeyfake.Network
	onWire  bool
}

// Fake returns a world that calls valkeyfake directly, in virtual time.
func Fake(t testing.TB, seed uint64) World {
	network := valkeyfake.New(seed, time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC))
	return &fakeWorld{Ports: network, t: t, network: network}
}

// FakeOnWire is like Fake, but calls go through go-redis and a socket at the member's address.
func FakeOnWire(t testing.TB, seed uint64) World {
	world := Fake(t, seed).(*fakeWorld)
	world.Ports, world.onWire = newAdmin(t), true
	return world
}

func newAdmin(t testing.TB) *goredis.Admin {
	client := goredis.New()
	t.Cleanup(func() { must(t, client.Close()) })
	return client
}

func (w *fakeWorld) Wait(d time.Duration) { w.network.Advance(w.network.Now().Add(d)) }

func (w *fakeWorld) Start(boot Boot) Process {
	w.t.Helper()
	p := &fakeProcess{world: w, writers: map[int]*valkeyfake.Writer{}, unplug: func() {}}
	for name, content := range boot.files() {
		p.PutFile(name, content)
	}
	p.Node = w.network.Start(valkeyfake.Process{Addr: boot.Addr, Version: boot.Version, Args: []string{confFile}, ReadFile: p.readFile})
	if state := p.State(); !state.Running {
		w.t.Fatalf("the fake server ended with code %d: %s", state.ExitCode, state.ExitMessage)
	}
	if w.onWire {
		p.listen(boot.Trust)
	}
	return p
}

type fakeProcess struct {
	*valkeyfake.Node
	world   *fakeWorld
	files   sync.Map
	writers map[int]*valkeyfake.Writer
	unplug  func()
}

func (p *fakeProcess) Running() bool { return p.State().Running }

func (p *fakeProcess) Kill() {
	p.Node.Kill()
	p.unplug()
}

func (p *fakeProcess) PutFile(name, content string) { p.files.Store(name, content) }

func (p *fakeProcess) readFile(name string) (string, bool) {
	stored, ok := p.files.Load(name)
	content, _ := stored.(string)
	return content, ok
}

func (p *fakeProcess) Write(slot int) valkeyfake.Outcome {
	if p.writers[slot] == nil {
		p.writers[slot] = p.world.network.NewWriter(slot, KeyBytes)
	}
	return p.writers[slot].Write(p.Addr().Addr()).Outcome
}

func (p *fakeProcess) listen(trust admin.Trust) {
	t := p.world.t
	listener, err := net.Listen("tcp", p.Addr().String())
	must(t, err)
	if trust.Enabled() {
		listener = tls.NewListener(listener, &tls.Config{GetCertificate: p.certificateSource(trust)})
	}
	var serving sync.WaitGroup
	serving.Go(func() { resp.Serve(listener, p.world.network, p.Node, trust) })
	p.unplug = sync.OnceFunc(func() {
		must(t, listener.Close())
		serving.Wait()
	})
	t.Cleanup(p.unplug)
}

// certificateSource shows the certificate that the fake has loaded, which need not be the one in its files.
func (p *fakeProcess) certificateSource(trust admin.Trust) func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	var seen sync.Map
	remember := func() {
		read := func(setting string) []byte {
			name, _ := p.Setting(setting)
			content, _ := p.readFile(name)
			return []byte(content)
		}
		if pair, err := tls.X509KeyPair(read("tls-cert-file"), read("tls-key-file")); err == nil {
			seen.Store(string(pair.Certificate[0]), pair)
		}
	}
	remember()
	return func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		remember()
		der, err := p.world.network.Certificate(hello.Context(), admin.Target{Addr: p.Addr(), TLS: trust})
		stored, _ := seen.Load(string(der))
		pair, _ := stored.(tls.Certificate)
		return &pair, err
	}
}
