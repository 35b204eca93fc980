// Package apiserver runs a real etcd and kube-apiserver with nothing installed. It is the one
// place that starts envtest, for the tests and the simulator alike.
package apiserver

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
)

// controller-runtime prints a stack trace if it is used for long with no logger set.
var silenceLibrary = sync.OnceFunc(func() { log.SetLogger(logr.Discard()) })

// Options say how a server differs from envtest's.
type Options struct {
	// Flags are kube-apiserver's, named without their dashes.
	Flags map[string]string
	// Admission, if set, is the text of an AdmissionConfiguration.
	Admission string
}

// Server is a running etcd and kube-apiserver, on loopback. It has no Node and no controller.
type Server struct {
	// Dir is a scratch folder that goes when the server does, even if this process is killed.
	Dir string

	env     *envtest.Environment
	janitor *janitor
	stop    func() error
}

// Start returns once the server answers. The context bounds only the start.
func Start(ctx context.Context, options Options) (*Server, error) {
	silenceLibrary()
	binaries, err := toolbox.ControlPlane(ctx)
	if err != nil {
		return nil, err
	}
	janitor, err := startJanitor()
	if err != nil {
		return nil, err
	}
	s := &Server{Dir: janitor.dir, janitor: janitor}
	s.stop = sync.OnceValue(s.shutDown)
	defer context.AfterFunc(ctx, func() { _ = janitor.sweep() })() // Stop reports its error

	if err = s.launch(binaries, options); ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		_ = s.Stop() // the first failure is the one to report
		return nil, err
	}
	return s, nil
}

// Stop ends the servers and removes their files. It may be called again.
func (s *Server) Stop() error { return s.stop() }

// AddUser makes a user with no rights but those of its groups.
func (s *Server) AddUser(name string, groups ...string) (config *rest.Config, kubeconfig []byte, err error) {
	// A negative rate turns the client's own throttling off.
	added, err := s.env.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: -1, WarningHandler: rest.NoWarnings{}})
	if err != nil {
		return nil, nil, err
	}
	kubeconfig, err = added.KubeConfig()
	return added.Config(), kubeconfig, err
}

func (s *Server) shutDown() error {
	err := s.janitor.sweep()
	if s.env != nil {
		// The servers are dead already: this waits for them and frees their ports.
		_ = s.env.Stop()
	}
	return err
}

func (s *Server) launch(binaries string, options Options) error {
	etcd := &envtest.Etcd{DataDir: filepath.Join(s.Dir, "etcd-data")}
	server := &envtest.APIServer{CertDir: filepath.Join(s.Dir, "certificates")}
	var etcdErr, serverErr error
	etcd.Path, etcdErr = s.janitor.watched(filepath.Join(binaries, "etcd"))
	server.Path, serverErr = s.janitor.watched(filepath.Join(binaries, "kube-apiserver"))
	if err := errors.Join(etcdErr, serverErr, os.Mkdir(server.CertDir, 0o700)); err != nil {
		return err
	}
	flags := server.Configure().
		Set("bind-address", "127.0.0.1").
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("enable-priority-and-fairness", "false")
	for name, value := range options.Flags {
		flags.Set(name, value)
	}
	if options.Admission != "" {
		path := filepath.Join(s.Dir, "admission.yaml")
		if err := os.WriteFile(path, []byte(options.Admission), 0o600); err != nil {
			return err
		}
		flags.Set("admission-control-config-file", path)
	}
	s.env = &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{Etcd: etcd, APIServer: server},
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 3 * time.Minute,
	}
	if _, err := s.env.Start(); err != nil {
		return err
	}
	// envtest makes certificates for webhooks, of which there are none, outside the janitor's folder.
	return s.env.WebhookInstallOptions.Cleanup()
}
