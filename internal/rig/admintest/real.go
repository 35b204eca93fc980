package admintest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
	"github.com/valkeyoperator/valkey-operator/internal/rig/valkeyproc"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

type realWorld struct {
	Ports
	t    testing.TB
	keys atomic.Int64
}

// Real returns a world of valkey-server processes, reached through go-redis, in real time.
func Real(t testing.TB) World { return &realWorld{Ports: newAdmin(t), t: t} }

func (w *realWorld) Wait(d time.Duration) { time.Sleep(d) }

func (w *realWorld) Start(boot Boot) Process {
	t := w.t
	t.Helper()
	p := &RealProcess{world: w, id: boot.ID, dir: t.TempDir()}
	for name, content := range boot.files() {
		p.PutFile(name, content)
	}
	if boot.ID != "" {
		p.PutFile("nodes.conf", string(boot.ID)+" :0@0 myself,master - 0 0 0 connected\nvars currentEpoch 0 lastVoteEpoch 0\n")
	}
	var err error
	p.Server, err = valkeyproc.Start(valkeyproc.Spec{Bin: tooltest.Valkey(t, boot.Version), Addr: boot.Addr, Dir: p.dir, Args: []string{confFile}})
	must(t, err)
	p.App = redis.NewClient(&redis.Options{
		Addr: p.Addr().String(), Username: appUser, Password: Password(appUser),
		Protocol: 2, MaxRetries: -1, DialerRetries: 1, ContextTimeoutEnabled: true,
	})
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("end of the log of %s at %s:\n%s", p.id, boot.Addr, p.LogTail(25))
		}
		must(t, p.App.Close())
	})

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	must(t, p.WaitListening(ctx))
	target := Target(boot.Addr, boot.ID)
	target.TLS = boot.Trust
	// The port opens a moment before the server is ready to answer on it.
	report, err := w.Inspect(ctx, target)
	for errors.Is(err, admin.ErrUnreachable) && ctx.Err() == nil {
		w.Wait(10 * time.Millisecond)
		report, err = w.Inspect(ctx, target)
	}
	must(t, err)
	p.id = report.ID
	return p
}

// RealProcess is the Process of a Real world.
type RealProcess struct {
	*valkeyproc.Server
	// App is a plaintext client that may do anything.
	App   *redis.Client
	world *realWorld
	id    admin.NodeID
	dir   string
}

// ID implements Process.
func (p *RealProcess) ID() admin.NodeID { return p.id }

// Running implements Process.
func (p *RealProcess) Running() bool {
	_, ended := p.ExitCode()
	return !ended
}

// PutFile implements Process.
func (p *RealProcess) PutFile(name, content string) {
	must(p.world.t, os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o600))
}

// Write implements Process. A write that is held back shows as NoAnswer.
func (p *RealProcess) Write(slot int) valkeyfake.Outcome {
	ctx, cancel := context.WithTimeout(p.world.t.Context(), 2*time.Second)
	defer cancel()
	key := Key(slot, strconv.FormatInt(p.world.keys.Add(1), 10))
	// This leaves room for the key and the bookkeeping within one of the allocator's size classes.
	err := p.App.Set(ctx, key, strings.Repeat("v", KeyBytes-96), 0).Err()
	if err == nil {
		return valkeyfake.Acknowledged
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return valkeyfake.Refused
	}
	if _, isReply := errors.AsType[redis.Error](err); !isReply {
		return valkeyfake.NoAnswer
	}
	code, _, _ := strings.Cut(err.Error(), " ")
	if outcome, ok := outcomes[code]; ok {
		return outcome
	}
	return valkeyfake.Outcome(err.Error())
}

var outcomes = map[string]valkeyfake.Outcome{
	"MOVED": valkeyfake.Moved, "CLUSTERDOWN": valkeyfake.ClusterDown, "OOM": valkeyfake.OutOfMemory,
	"LOADING": valkeyfake.Loading, "NOREPLICAS": valkeyfake.NoReplicas,
}

// Key returns a key in slot.
func Key(slot int, name string) string { return fmt.Sprintf("{%s}%s", slotTags()[slot], name) }

var slotTags = sync.OnceValue(func() map[int]string {
	tags := make(map[int]string, admin.SlotCount)
	for n := 0; len(tags) < admin.SlotCount; n++ {
		tag := strconv.Itoa(n)
		tags[int(crc16(tag))%admin.SlotCount] = tag
	}
	return tags
})

// crc16 is the XMODEM variant, which maps keys to slots.
func crc16(text string) (crc uint16) {
	for _, b := range []byte(text) {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*0x1021
		}
	}
	return crc
}
