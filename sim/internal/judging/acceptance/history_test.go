//go:build linux

package acceptance

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"
)

// history holds every version of every object of some resources, deleted ones too.
type history struct {
	mu       sync.Mutex
	versions []*unstructured.Unstructured
}

func (s site) watchableResources() (resources []schema.GroupVersionResource) {
	s.t.Helper()
	lists, err := discovery.NewDiscoveryClientForConfigOrDie(s.world.Plane.Admin.Config).ServerPreferredResources()
	s.Expect(err).NotTo(HaveOccurred())
	found, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "watch"}}, lists))
	s.Expect(err).NotTo(HaveOccurred())
	for resource := range found {
		resources = append(resources, resource)
	}
	return resources
}

// record follows resources until the test ends.
func (s site) record(resources ...schema.GroupVersionResource) *history {
	s.t.Helper()
	h := &history{}
	informers := dynamicinformer.NewDynamicSharedInformerFactory(dynamic.NewForConfigOrDie(s.world.Plane.Admin.Config), 0)
	for _, resource := range resources {
		s.Expect(informers.ForResource(resource).Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc: h.add, DeleteFunc: h.add, UpdateFunc: func(_, after any) { h.add(after) },
		})).Error().NotTo(HaveOccurred())
	}
	informers.Start(s.t.Context().Done())
	s.t.Cleanup(informers.Shutdown)
	s.Expect(informers.WaitForCacheSync(s.t.Context().Done())).To(HaveEach(BeTrue()))
	return h
}

func (h *history) add(version any) {
	if object, ok := version.(*unstructured.Unstructured); ok {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.versions = append(h.versions, object)
	}
}

func (h *history) all() []*unstructured.Unstructured {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.versions)
}

// expectNoPasswordLeaked searches every version of every object, Events among them, and the operator's
// log. Each password that a system user has ever had may show only in the one Secret that keeps it.
func (s site) expectNoPasswordLeaked(h *history) {
	s.t.Helper()
	homes := map[string]string{}
	texts := map[string][]string{"the operator's log": {s.world.Log()}}
	kinds := map[string]bool{}
	for _, object := range h.all() {
		kinds[object.GetKind()] = true
		place := object.GetKind() + " " + object.GetNamespace() + "/" + object.GetName()
		text, err := object.MarshalJSON()
		s.Expect(err).NotTo(HaveOccurred())
		texts[place] = append(texts[place], string(text))
		if object.GetKind() != "Secret" {
			continue
		}
		for key, value := range s.dataOf(object) {
			texts[place] = append(texts[place], value)
			system := strings.HasSuffix(place, "-operator-auth") ||
				strings.HasSuffix(place, "-operator-state") && (key == "reload-password" || key == "exporter-password")
			if system {
				homes[value] = place
			}
		}
	}
	s.Expect(homes).NotTo(BeEmpty())
	s.Expect(kinds).To(And(HaveKey("Event"), HaveKey("Pod"), HaveKey("ConfigMap"), HaveKey("ValkeyNode"), HaveKey("ValkeyCluster")))
	s.Expect(s.world.Log()).To(ContainSubstring(`"action"`))

	var leaks []string
	for place, versions := range texts {
		text := strings.Join(versions, "\n")
		for password, home := range homes {
			if place != home && (strings.Contains(text, password) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(password)))) {
				leaks = append(leaks, "a password of "+home+" is in "+place)
			}
		}
	}
	s.Expect(leaks).To(BeEmpty())
	s.t.Logf("none of %d passwords is in any other of %d places", len(homes), len(texts))
}

func (s site) dataOf(secret *unstructured.Unstructured) map[string]string {
	s.t.Helper()
	data, _, err := unstructured.NestedStringMap(secret.Object, "data")
	s.Expect(err).NotTo(HaveOccurred())
	for key, encoded := range data {
		value, err := base64.StdEncoding.DecodeString(encoded)
		s.Expect(err).NotTo(HaveOccurred())
		data[key] = string(value)
	}
	return data
}
