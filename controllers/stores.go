package controllers

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/shelf"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/status"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/mover/vault"
)

// Store is the port to an object store. Paths are within its bucket.
type Store interface {
	// Probe writes, reads and deletes an object in a folder.
	Probe(ctx context.Context, folder string) error
	Describe(ctx context.Context, path string) (vault.Contents, error)
	Folders(ctx context.Context, folder string) ([]string, error)
	Delete(ctx context.Context, folder string) error
}

func openS3(config vault.S3) (Store, error) { return vault.OpenS3(config) }

var errNoCredentials = errors.New("the store has no key")

// openStore reads the store's key afresh, so that a changed Secret needs no restart.
func (p *Ports) openStore(ctx context.Context, store *v1alpha1.ValkeyBackupStore) (Store, error) {
	s3 := &store.Spec.S3
	config := vault.S3{Endpoint: s3.Endpoint, Region: s3.Region, Bucket: s3.Bucket, CABundle: []byte(s3.CABundle)}
	if name := store.Spec.CredentialsSecretRef; name != "" {
		secret, err := kube.Find[*corev1.Secret](ctx, p.Kube.Live(), types.NamespacedName{Namespace: p.OwnNamespace, Name: name})
		if err != nil {
			return nil, err
		}
		if secret == nil {
			return nil, fmt.Errorf("%w: Secret %q does not exist in namespace %s", errNoCredentials, name, p.OwnNamespace)
		}
		config.AccessKeyID, config.SecretAccessKey = string(secret.Data[render.AccessKeyID]), string(secret.Data[render.SecretAccessKey])
		// Without both, the library would fall back to the operator's own identity.
		if config.AccessKeyID == "" || config.SecretAccessKey == "" {
			return nil, fmt.Errorf("%w: Secret %q needs both %s and %s", errNoCredentials, name, render.AccessKeyID, render.SecretAccessKey)
		}
	}
	return p.OpenStore(config)
}

func (p *Ports) describe(ctx context.Context, store *v1alpha1.ValkeyBackupStore, path string) (vault.Contents, error) {
	opened, err := p.openStore(ctx, store)
	if err != nil {
		return vault.Contents{}, err
	}
	return opened.Describe(ctx, path)
}

// NewStoreReconciler returns the reconciler that talks to object stores, so that a slow one holds up no
// repair. A request with no namespace probes that ValkeyBackupStore, or with no name either counts the users of
// every store; any other applies that cluster's keep.
func NewStoreReconciler(ports Ports) reconcile.Reconciler {
	return &storeReconciler{Ports: ports.withDefaults()}
}

type storeReconciler struct {
	Ports
	events atomic.Uint32
	// failing holds the keys of the clusters whose keep is failing, so that only the first failure is an Event.
	failing sync.Map
}

const (
	probeTime = 20 * time.Second
	// A store is probed this often while it works, and while it does not.
	probeWorking, probeBroken = time.Minute, 10 * time.Second
)

func (r *storeReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	do := r.probe
	if request.Namespace != "" {
		do = r.applyKeep
	} else if request.Name == "" {
		do = r.countUsers
	}
	again, err := do(ctx, request.NamespacedName)
	if lostRace(err) {
		again, err = time.Second, nil
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: r.Clock.Wall(again)}, nil
}

func (r *storeReconciler) countUsers(ctx context.Context, _ types.NamespacedName) (again time.Duration, err error) {
	p, err := newMenuPass(ctx, r.Ports)
	if err != nil {
		return 0, err
	}
	return 0, p.countStoreUsers(ctx)
}

func (r *storeReconciler) probe(ctx context.Context, key types.NamespacedName) (again time.Duration, err error) {
	store, err := kube.Find[*v1alpha1.ValkeyBackupStore](ctx, r.Kube.Cached(), key)
	if store == nil {
		return 0, err
	}
	probing, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	opened, err := r.openStore(probing, store)
	if err == nil {
		err = opened.Probe(probing, shelf.InBucket(store, ""))
	}
	// Neither the API server's trouble nor the operator's end says anything of the store.
	if fromKubernetes(err) || ctx.Err() != nil {
		return 0, err
	}
	after, reason, message := *store, "", ""
	if again = probeWorking; err != nil {
		again, reason, message = probeBroken, storeReason(err), probeName.ReplaceAllString(err.Error(), "")
	}
	if after.Status = status.OfStore(store, reason, message, r.Clock.Now()); sameStatus(&store.Status, &after.Status) {
		return again, nil
	}
	return again, r.Kube.PatchStatus(ctx, store, &after)
}

// fromKubernetes tells a failure of the API server from one of the store.
func fromKubernetes(err error) bool {
	_, is := errors.AsType[*apierrors.StatusError](err)
	return is
}

// probeName matches what differs between two probes that fail alike, and would cause a write each time.
var probeName = regexp.MustCompile(`/?\.probe-\w+`)

func storeReason(err error) string {
	for _, known := range []struct {
		err    error
		reason string
	}{
		{errNoCredentials, "NoCredentials"}, {vault.ErrUnreachable, "Unreachable"}, {vault.ErrRefused, "KeyRefused"},
		{vault.ErrNoBucket, "NoBucket"}, {vault.ErrFull, "Full"},
	} {
		if errors.Is(err, known.err) {
			return known.reason
		}
	}
	return "ProbeFailed"
}
