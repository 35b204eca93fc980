package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// Outcome is what became of a verb that changes a cluster.
type Outcome struct {
	Cluster string `json:"cluster"`
	// Request is the value of the annotation that asked the operator.
	Request string                `json:"request,omitempty"`
	Phase   v1alpha1.RequestPhase `json:"phase,omitempty"`
	Message string                `json:"message"`
}

func (o Outcome) text() string { return printable(o.Cluster+": "+o.Message) + "\n" }

// Waiting says whether, and for how long, a verb waits for the operator to carry out its request.
type Waiting struct {
	Enabled bool
	Timeout time.Duration
}

// SetPaused holds or resumes scaling and rolling.
func (c *Client) SetPaused(ctx context.Context, name string, paused bool) (Outcome, error) {
	cluster, err := c.cluster(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	if err := c.edit(ctx, cluster, func() { cluster.Spec.Paused = paused }); err != nil {
		return Outcome{}, err
	}
	if paused {
		return Outcome{Cluster: name, Message: "paused; scaling and rolling wait, healing goes on"}, nil
	}
	return Outcome{Cluster: name, Message: "resumed"}, nil
}

// Failover asks the operator to hand a shard to one of its replicas.
func (c *Client) Failover(ctx context.Context, name string, shard int32, waiting Waiting) (Outcome, error) {
	cluster, err := c.cluster(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	members, err := c.members(ctx, cluster)
	if err != nil {
		return Outcome{}, err
	}
	shards := make([]int32, len(members))
	for i, m := range members {
		shards[i] = m.Shard
	}
	if !slices.Contains(shards, shard) {
		return Outcome{}, fmt.Errorf("%s has no shard %d; its shards are %v", name, shard, slices.Compact(shards))
	}
	return c.submit(ctx, cluster, waiting, request{
		title:      fmt.Sprintf("failover of shard %d", shard),
		annotation: v1alpha1.AnnotationFailover,
		value:      fmt.Sprintf("%d/%s", shard, newToken()),
		answer:     func(status *v1alpha1.ValkeyClusterStatus) *v1alpha1.RequestStatus { return status.Failover },
	})
}

// RotateCredentials asks the operator for new system passwords.
func (c *Client) RotateCredentials(ctx context.Context, name string, waiting Waiting) (Outcome, error) {
	cluster, err := c.cluster(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	return c.submit(ctx, cluster, waiting, request{
		title:      "rotation of the system passwords",
		annotation: v1alpha1.AnnotationRotateCredentials,
		value:      newToken(),
		answer:     func(status *v1alpha1.ValkeyClusterStatus) *v1alpha1.RequestStatus { return status.RotateCredentials },
	})
}

// request is one value of an annotation, and the place in status where the operator answers it.
type request struct {
	title, annotation, value string
	answer                   func(*v1alpha1.ValkeyClusterStatus) *v1alpha1.RequestStatus
}

func newToken() string { return rand.String(10) }

func (c *Client) submit(ctx context.Context, cluster *v1alpha1.ValkeyCluster, waiting Waiting, r request) (Outcome, error) {
	if err := c.edit(ctx, cluster, func() { metav1.SetMetaDataAnnotation(&cluster.ObjectMeta, r.annotation, r.value) }); err != nil {
		return Outcome{}, err
	}
	if !waiting.Enabled {
		return Outcome{Cluster: cluster.Name, Request: r.value, Message: r.title + " requested"}, nil
	}
	answer, err := c.awaitAnswer(ctx, cluster.Name, r, waiting.Timeout)
	if err != nil {
		return Outcome{}, fmt.Errorf("%s: %s: %w", cluster.Name, r.title, err)
	}
	return Outcome{Cluster: cluster.Name, Request: r.value, Phase: answer.Phase, Message: cmp.Or(answer.Message, r.title+" done")}, nil
}

func (c *Client) awaitAnswer(ctx context.Context, name string, r request, timeout time.Duration) (*v1alpha1.RequestStatus, error) {
	var answer *v1alpha1.RequestStatus
	progress := "the operator has not taken it up"
	// Each look uses the outer context, so that a time-out never cuts one short.
	err := wait.PollUntilContextTimeout(ctx, pollInterval, timeout, true, func(context.Context) (bool, error) {
		cluster, err := c.cluster(ctx, name)
		if err != nil {
			return false, err
		}
		if answer = r.answer(&cluster.Status); answer != nil && answer.Request == r.value {
			if answer.Phase != v1alpha1.RequestRunning {
				return true, nil
			}
			progress = describeRequest(*answer)
		}
		if cluster.Annotations[r.annotation] != r.value {
			return false, errors.New("another edit replaced the request")
		}
		return false, nil
	})
	switch {
	case wait.Interrupted(err):
		return nil, fmt.Errorf("stopped waiting, and the request still stands (%s)", printable(progress))
	case err != nil:
		return nil, err
	case answer.Phase == v1alpha1.RequestRefused:
		return nil, fmt.Errorf("refused: %s", printable(answer.Message))
	default:
		return answer, nil
	}
}
