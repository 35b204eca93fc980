package observe

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

var errDown = errors.New("the API server is down")

// downAPI has an empty cache.
type downAPI struct{ kube.API }

func (downAPI) Cached() kube.Reader {
	return failing{err: apierrors.NewNotFound(schema.GroupResource{}, "")}
}
func (downAPI) Live() kube.Reader { return failing{err: errDown} }

type failing struct {
	kube.Reader
	err error
}

func (f failing) Get(context.Context, kube.Kind, types.NamespacedName) (client.Object, error) {
	return nil, f.err
}

func TestOnlyABlindLookDoesWithoutANodeThatTheCacheLacks(t *testing.T) {
	g, m := NewWithT(t), &model.Member{Host: "new"}
	seeing, blind := &hosts{Observer: &Observer{Kube: downAPI{}}}, &hosts{Observer: &Observer{Kube: downAPI{}}, blind: true}

	g.Expect(seeing.of(t.Context(), m)).Error().To(MatchError(errDown))
	g.Expect(seeing.state(t.Context(), m.Host)).Error().To(MatchError(errDown))
	g.Expect(blind.of(t.Context(), m)).To(BeNil())
	g.Expect(blind.state(t.Context(), m.Host)).To(Equal(hostAlive))
}
