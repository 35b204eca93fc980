// Package controlplane runs a real etcd and kube-apiserver with the shipped manifests installed,
// and lets the platform's stand-ins work against them.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
)

// Scheme knows Kubernetes' kinds and the operator's.
var Scheme = sync.OnceValue(func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)))
	return scheme
})

// controller-runtime prints a stack trace if it is used for long with no logger set.
var silenceLibrary = sync.OnceFunc(func() { log.SetLogger(logr.Discard()) })

// restrictedEverywhere makes the restricted Pod Security Standard the default of every namespace.
const restrictedEverywhere = `apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
- name: PodSecurity
  configuration:
    apiVersion: pod-security.admission.config.k8s.io/v1
    kind: PodSecurityConfiguration
    defaults: {enforce: restricted, enforce-version: latest}
`

// Plane is a running control plane. It has no Node and no controller.
type Plane struct {
	// Admin may do anything, and Operator only what the shipped ServiceAccount may.
	Admin, Operator User
	// Client is Admin's, and has no cache.
	Client client.Client
	// Dir is a scratch folder that goes when the plane does, even if this process is killed.
	Dir string

	env     *envtest.Environment
	janitor *janitor
	stop    func() error
}

// Start returns once the CRDs are served. The context bounds only the start.
func Start(ctx context.Context) (*Plane, error) {
	silenceLibrary()
	binaries, err := toolbox.ControlPlane(ctx)
	if err != nil {
		return nil, err
	}
	janitor, err := startJanitor()
	if err != nil {
		return nil, err
	}
	p := &Plane{Dir: janitor.dir, janitor: janitor}
	p.stop = sync.OnceValue(p.shutDown)
	defer context.AfterFunc(ctx, func() { _ = janitor.sweep() })() // Stop reports its error

	if err = p.launch(binaries); err == nil {
		err = p.install(ctx)
	}
	if err != nil || ctx.Err() != nil {
		_ = p.Stop() // the first failure is the one to report
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("start the control plane: %w", err)
	}
	return p, nil
}

// Stop ends the servers and removes their files. It may be called again.
func (p *Plane) Stop() error { return p.stop() }

func (p *Plane) shutDown() error {
	err := p.janitor.sweep()
	if p.env != nil {
		// The servers are dead already: this waits for them and frees their ports.
		_ = p.env.Stop()
	}
	return err
}

func (p *Plane) launch(binaries string) error {
	etcd := &envtest.Etcd{DataDir: filepath.Join(p.Dir, "etcd-data")}
	server := &envtest.APIServer{CertDir: filepath.Join(p.Dir, "certificates")}
	admission := filepath.Join(p.Dir, "admission.yaml")
	var etcdErr, serverErr error
	etcd.Path, etcdErr = p.janitor.watched(filepath.Join(binaries, "etcd"))
	server.Path, serverErr = p.janitor.watched(filepath.Join(binaries, "kube-apiserver"))
	if err := errors.Join(etcdErr, serverErr, os.Mkdir(server.CertDir, 0o700), os.WriteFile(admission, []byte(restrictedEverywhere), 0o600)); err != nil {
		return err
	}
	server.Configure().
		Set("bind-address", "127.0.0.1").
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("enable-priority-and-fairness", "false").
		Set("admission-control-config-file", admission).
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("disable-admission-plugins", "ServiceAccount,TaintNodesByCondition,Priority")
	p.env = &envtest.Environment{
		Scheme:                   Scheme(),
		ControlPlane:             envtest.ControlPlane{Etcd: etcd, APIServer: server},
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 3 * time.Minute,
	}
	if _, err := p.env.Start(); err != nil {
		return err
	}
	// envtest makes certificates for webhooks, of which there are none, outside the janitor's folder.
	err := p.env.WebhookInstallOptions.Cleanup()
	if err != nil {
		return err
	}
	if p.Admin, err = p.addUser("admin", "system:masters"); err != nil {
		return err
	}
	p.Client, err = p.Admin.Client()
	return err
}

// User is someone who can reach the API server.
type User struct {
	Config *rest.Config
	// Kubeconfig is the content of a file for kubectl.
	Kubeconfig []byte
}

func (p *Plane) addUser(name string, groups ...string) (User, error) {
	// A negative rate turns the client's own throttling off.
	added, err := p.env.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: -1, WarningHandler: rest.NoWarnings{}})
	if err != nil {
		return User{}, err
	}
	kubeconfig, err := added.KubeConfig()
	return User{Config: added.Config(), Kubeconfig: kubeconfig}, err
}

// Client returns a client with no cache.
func (u User) Client() (client.Client, error) {
	return client.New(u.Config, client.Options{Scheme: Scheme()})
}

// WriteKubeconfig writes the file in one step, so that whoever waits for it reads it whole.
func (u User) WriteKubeconfig(path string) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".kubeconfig-")
	if err != nil {
		return err
	}
	_, err = file.Write(u.Kubeconfig)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
