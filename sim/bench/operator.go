package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/valkeyoperator/valkey-operator/controllers"
)

// operatorVariable marks the copy of this program that is the operator. In a process of
// its own, its CPU time and memory include nothing of the world's.
const operatorVariable = "VALKEY_BENCH_OPERATOR"

// launch is the first message to the operator's process.
type launch struct {
	Host string
	CA   []byte
	// Haste divides the waits between passes.
	Haste int
	// Profile, if set, starts the names of the files that profiles go to.
	Profile string
}

// question is each later message, and usage the answer.
type question struct {
	// Weigh asks for the live heap, which takes a collection.
	Weigh bool
}

type usage struct {
	CPU             time.Duration
	Passes, Actions int
	// Rested counts the clusters that have been found at rest.
	Rested        int
	Heap, PeakRSS int64
}

type hastyClock struct{ haste int }

func (hastyClock) Now() time.Time                       { return time.Now() }
func (c hastyClock) Wall(d time.Duration) time.Duration { return d / time.Duration(c.haste) }

// tally hears of every pass.
type tally struct {
	mu     sync.Mutex
	usage  usage
	rested map[types.NamespacedName]bool
}

func (t *tally) passed(pass controllers.Pass) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.usage.Passes++
	if pass.Action != "" {
		t.usage.Actions++
	} else if atRest(pass) {
		t.rested[pass.Cluster] = true
		t.usage.Rested = len(t.rested)
	}
}

// serveOperator runs the operator as cmd/valkey-operator does, until its input ends.
func serveOperator(in io.Reader, out io.Writer) (err error) {
	questions, answers := json.NewDecoder(in), json.NewEncoder(out)
	var l launch
	if err := questions.Decode(&l); err != nil {
		return err
	}
	if l.Profile != "" {
		runtime.MemProfileRate = 32 << 10
		file, createErr := os.Create(l.Profile + ".cpu")
		if err := errors.Join(createErr, pprof.StartCPUProfile(file)); err != nil {
			return err
		}
		defer func() {
			pprof.StopCPUProfile()
			err = errors.Join(err, file.Close())
		}()
	}
	logger := logr.FromSlogHandler(slog.NewJSONHandler(io.Discard, nil))
	log.SetLogger(logger)
	t := &tally{rested: map[types.NamespacedName]bool{}}
	ended := make(chan error, 2)
	go func() {
		ended <- controllers.Run(context.Background(), &rest.Config{Host: l.Host, TLSClientConfig: rest.TLSClientConfig{CAData: l.CA}},
			controllers.Options{Logger: logger, Ports: controllers.Ports{Clock: hastyClock{l.Haste}, OnPass: t.passed}})
	}()
	go func() {
		for {
			var q question
			if questions.Decode(&q) != nil {
				ended <- nil
				return
			}
			u, err := t.measure(q, l.Profile)
			if err = errors.Join(err, answers.Encode(u)); err != nil {
				ended <- err
				return
			}
		}
	}()
	return <-ended
}

func (t *tally) measure(q question, profile string) (usage, error) {
	t.mu.Lock()
	u := t.usage
	t.mu.Unlock()
	var used syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	u.CPU = time.Duration(used.Utime.Nano() + used.Stime.Nano())
	if err != nil || !q.Weigh {
		return u, err
	}

	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	u.Heap = int64(memory.HeapAlloc)
	// Getrusage's peak would be that of the parent, from before the exec.
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return u, err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(peak, &u.PeakRSS)
	u.PeakRSS <<= 10
	if err != nil || profile == "" {
		return u, err
	}
	file, err := os.Create(profile + ".heap")
	if err != nil {
		return u, err
	}
	return u, errors.Join(pprof.WriteHeapProfile(file), file.Close())
}
