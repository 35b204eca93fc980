package controllers

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/observe"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/shelf"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/status"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/mover/vault"
	"github.com/valkeyoperator/valkey-operator/internal/news"
)

// The reasons of the Events about keep.
const (
	backupsDeleted = "BackupsDeleted"
	keepFailed     = "KeepFailed"
)

const (
	keepTime  = 5 * time.Minute
	keepRetry = 30 * time.Second
)

// applyKeep deletes the cluster's backups that have had their time. Nothing else deletes stored data.
func (r *storeReconciler) applyKeep(ctx context.Context, key types.NamespacedName) (again time.Duration, err error) {
	if !r.watches(key.Namespace) {
		return 0, nil
	}
	// Read live, since a keep that was just raised must count.
	cluster, err := kube.Find[*v1alpha1.ValkeyCluster](ctx, r.Kube.Live(), key)
	if cluster == nil || observe.Ending(cluster) || !news.Keeps(cluster) {
		r.failing.Delete(key)
		return 0, err
	}
	cache, storeRef := r.Kube.Cached(), cluster.Spec.Backup.StoreRef
	store, storeErr := kube.Find[*v1alpha1.ValkeyBackupStore](ctx, cache, types.NamespacedName{Name: storeRef})
	namespace, namespaceErr := kube.Find[*corev1.Namespace](ctx, cache, types.NamespacedName{Name: key.Namespace})
	backups, backupsErr := kube.All[*v1alpha1.ValkeyBackup](ctx, cache, key)
	clusters, clustersErr := kube.All[*v1alpha1.ValkeyCluster](ctx, cache, types.NamespacedName{})
	// The condition BackedUp says why a store may not be used.
	if err := errors.Join(storeErr, namespaceErr, backupsErr, clustersErr); err != nil || shelf.Admit(store, storeRef, namespace) != nil {
		return 0, err
	}

	deleting, cancel := context.WithTimeout(ctx, keepTime)
	defer cancel()
	deleted, err := r.deleteExpired(deleting, store, shelf.Retention{Cluster: cluster, Backups: backups, Clusters: clusters})
	if len(deleted) > 0 {
		r.emit(ctx, &r.events, cluster, status.Notice{Reason: backupsDeleted, Message: fmt.Sprintf("keep is %d, so these are deleted: %s", cluster.Spec.Backup.Keep, strings.Join(deleted, ", "))})
	}
	if err == nil {
		r.failing.Delete(key)
		return 0, nil
	}
	if _, said := r.failing.Swap(key, struct{}{}); !said {
		r.emit(ctx, &r.events, cluster, status.Notice{Reason: keepFailed, Message: "old backups were not deleted: " + firstCause(err), Warning: true})
	}
	// The store is not at fault, so the work queue's quicker retries will do.
	if fromKubernetes(err) {
		return 0, err
	}
	return keepRetry, nil
}

func (r *storeReconciler) deleteExpired(ctx context.Context, store *v1alpha1.ValkeyBackupStore, retention shelf.Retention) (deleted []string, err error) {
	opened, err := r.openStore(ctx, store)
	if err != nil {
		return nil, err
	}
	folders, err := opened.Folders(ctx, shelf.InBucket(store, shelf.ClusterFolder(retention.Cluster)))
	if err != nil {
		return nil, err
	}
	var unread error
	expired := retention.Expired(folders, func(path string) shelf.State {
		switch contents, err := opened.Describe(ctx, shelf.InBucket(store, path)); {
		case err != nil && !errors.Is(err, vault.ErrNotFound):
			unread = errors.Join(unread, err)
			return shelf.Unknown
		case contents.Complete:
			return shelf.Complete
		}
		return shelf.Remains
	})
	// The records go first, so that none says Completed of data that is gone.
	for _, backup := range retention.Superseded(store.Name, expired) {
		if err := client.IgnoreNotFound(r.Kube.Delete(ctx, backup, kube.Graceful)); err != nil {
			return nil, err
		}
	}
	for i, path := range expired {
		if err := opened.Delete(ctx, shelf.InBucket(store, path)); err != nil {
			return expired[:i], err
		}
	}
	return expired, unread
}
