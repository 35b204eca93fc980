package invariant

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

const (
	defaultPatience = 2 * time.Minute
	longestChain    = 10
)

// Menu is the platform team's configs and images.
type Menu struct {
	configs []*v1alpha1.ValkeyConfig
	images  []*v1alpha1.ValkeyImage
	// patience is the shortest abandonShardAfter that any config has had.
	patience time.Duration
	// edition counts the times that it has been read.
	edition int
}

// Reread returns the menu as it is now.
func (m Menu) Reread(ctx context.Context, reader kube.Reader) (Menu, error) {
	m.edition++
	var configsErr, imagesErr error
	m.configs, configsErr = kube.All[*v1alpha1.ValkeyConfig](ctx, reader, types.NamespacedName{})
	m.images, imagesErr = kube.All[*v1alpha1.ValkeyImage](ctx, reader, types.NamespacedName{})
	for _, config := range m.configs {
		patience, err := time.ParseDuration(m.resolve(config.Name).abandonAfter)
		if m.resolve(config.Name).abandonAfter == "never" {
			patience = math.MaxInt64
		} else if err != nil {
			patience = defaultPatience
		}
		if m.patience == 0 || patience < m.patience {
			m.patience = max(patience, 1)
		}
	}
	return m, errors.Join(configsErr, imagesErr)
}

// Patience is the least time for which the operator must wait for a shard whose copies are out of reach.
func (m Menu) Patience() time.Duration { return cmp.Or(m.patience, defaultPatience) }

// wanted is what a config asks of a member. A field is empty if the chain does not say.
type wanted struct {
	image, cpu, memory, abandonAfter string
	allowsBalancer                   *bool
}

func (m Menu) resolve(name string) (want wanted) {
	var imageRef string
	for range longestChain {
		i := slices.IndexFunc(m.configs, func(c *v1alpha1.ValkeyConfig) bool { return c.Name == name })
		if i < 0 {
			break
		}
		spec := &m.configs[i].Spec
		name, imageRef, want.abandonAfter = spec.BaseRef, cmp.Or(imageRef, spec.ImageRef), cmp.Or(want.abandonAfter, spec.AbandonShardAfter)
		if spec.Policy != nil {
			want.allowsBalancer = cmp.Or(want.allowsBalancer, spec.Policy.AllowLoadBalancer)
		}
		if spec.Resources != nil {
			want.cpu, want.memory = cmp.Or(want.cpu, spec.Resources.CPU), cmp.Or(want.memory, spec.Resources.Memory)
		}
	}
	for _, image := range m.images {
		if image.Name == imageRef {
			want.image = image.Spec.Repository + ":" + image.Spec.Tag
		}
	}
	return want
}
