package main

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// resource serves one kind from a fleet's cells: as much of the Kubernetes API as the operator uses.
type resource struct {
	format
	kind  kube.Kind
	fleet *fleet
}

// request is one call about the objects of one cell, which is locked meanwhile.
type request struct {
	*http.Request
	store *store.Store
	key   types.NamespacedName
	body  []byte
}

func (r *resource) route(mux *http.ServeMux, root, plural string) {
	mux.HandleFunc("GET "+root+"/"+plural, r.watch)
	if store.Namespaced(r.kind) {
		root += "/namespaces/{namespace}"
		mux.Handle("GET "+root+"/"+plural, r.handle(r.list))
	}
	path := root + "/" + plural
	mux.Handle("POST "+path, r.handle(r.create))
	mux.Handle("GET "+path+"/{name}", r.handle(r.get))
	mux.Handle("PATCH "+path+"/{name}", r.handle(r.patch))
	mux.Handle("PATCH "+path+"/{name}/status", r.handle(r.patch))
	mux.Handle("DELETE "+path+"/{name}", r.handle(r.delete))
}

func (r *resource) handle(verb func(request) (runtime.Object, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, call *http.Request) {
		key := types.NamespacedName{Namespace: call.PathValue("namespace"), Name: call.PathValue("name")}
		c := r.fleet.cellOf(key)
		var reply runtime.Object
		body, err := io.ReadAll(call.Body)
		work := func() (err error) {
			reply, err = verb(request{call, c.store, key, body})
			return err
		}
		switch {
		case err != nil:
		case call.Method == http.MethodGet:
			c.mu.Lock()
			err = work()
			c.mu.Unlock()
		default:
			r.fleet.apiWrites.Add(1)
			err = c.change(work)
		}
		if err == nil {
			body, err = r.encode(reply)
		}
		if err != nil {
			refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", r.MediaType)
		_, _ = w.Write(body) // it fails only if the operator has gone
	}
}

func refuse(w http.ResponseWriter, err error) {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		refusal = apierrors.NewInternalError(err)
	}
	status := refusal.Status()
	status.Kind, status.APIVersion = "Status", "v1"
	writeJSON(w, int(status.Code), status)
}

func (r *resource) get(q request) (runtime.Object, error) { return q.store.Fetch(r.kind, q.key) }

func (r *resource) list(q request) (runtime.Object, error) {
	selector, err := labels.ConvertSelectorToLabelsMap(q.URL.Query().Get("labelSelector"))
	if err != nil {
		return nil, err
	}
	var items []runtime.Object
	for _, object := range q.store.Members(r.kind, types.NamespacedName{Namespace: q.key.Namespace, Name: selector[v1alpha1.LabelInstance]}) {
		items = append(items, object)
	}
	_, list := r.kind.New()
	return list, meta.SetList(list, items)
}

func (r *resource) create(q request) (runtime.Object, error) {
	object := store.Empty(r.kind)
	if err := runtime.DecodeInto(codecs.UniversalDeserializer(), q.body, object); err != nil || r.kind == kube.Event {
		return object, err
	}
	return object, q.store.Create(object)
}

// patch leaves the checks of UID and resource version to the store, since a patch that names them overwrites them.
func (r *resource) patch(q request) (runtime.Object, error) {
	current, err := q.store.Fetch(r.kind, q.key)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(current)
	if err != nil {
		return nil, err
	}
	if text, err = jsonpatch.MergePatch(text, q.body); err != nil {
		return nil, err
	}
	patched := store.Empty(r.kind)
	if err := json.Unmarshal(text, patched); err != nil {
		return nil, err
	}
	update := q.store.Update
	if strings.HasSuffix(q.URL.Path, "/status") {
		update = q.store.UpdateStatus
	}
	err = update(patched, patched)
	return r.latest(q, patched), err
}

func (r *resource) delete(q request) (runtime.Object, error) {
	var options metav1.DeleteOptions
	if err := runtime.DecodeInto(codecs.UniversalDeserializer(), q.body, &options); err != nil {
		return nil, err
	}
	object := store.Empty(r.kind)
	object.SetNamespace(q.key.Namespace)
	object.SetName(q.key.Name)
	if options.Preconditions != nil && options.Preconditions.UID != nil {
		object.SetUID(*options.Preconditions.UID)
	}
	err := q.store.Delete(object, store.DeleteOptions{Grace: options.GracePeriodSeconds})
	return r.latest(q, object), err
}

// latest returns the stored object, or last if the write has removed it.
func (r *resource) latest(q request, last client.Object) client.Object {
	if stored := q.store.Get(r.kind, q.key); stored != nil {
		return stored
	}
	return last
}
