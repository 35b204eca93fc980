package plan

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// applyLive takes in a phrase that starts with "live", which turns liveSettings on. Settings are name:value.
func (x *situation) applyLive(verb string, args []string) {
	x.Wish.LiveSettings = verb != "off"
	with := func(template *v1alpha1.MemberTemplate) *v1alpha1.MemberTemplate {
		edited := *template
		edited.ConfigSettings = map[string]string{}
		maps.Copy(edited.ConfigSettings, template.ConfigSettings)
		for _, setting := range args {
			if name, value, _ := strings.Cut(setting, ":"); value == "" {
				delete(edited.ConfigSettings, name)
			} else {
				edited.ConfigSettings[name] = value
			}
		}
		return &edited
	}
	note := func(m *model.Member, record model.LiveRecord) {
		metav1.SetMetaDataAnnotation(&m.Node.ObjectMeta, v1alpha1.AnnotationLiveSettings, string(must(json.Marshal(record))))
		m.Live = model.NewLive(m.Node)
	}
	switch verb {
	case "off":
	case "booted": // with these settings
		x.Wish.Template = with(x.Wish.Template)
		x.Cluster.Status.MemberTemplate = x.Wish.Template
		for _, m := range x.servers {
			x.describe(m, "as-wished")
			m.Node.Spec.ValkeySettings = x.Wish.Template.ConfigSettings
			for name, value := range x.Wish.Template.ConfigSettings {
				m.Report.Settings[admin.Setting(name)] = value
			}
		}
	case "edit":
		x.Wish.Template = with(x.Wish.Template)
	case "unsure": // a member, and of what
		note(x.member(args[0]), model.LiveRecord{Unsure: args[1:]})
	case "taken", "refused": // by the member that was given the edit first
		m := x.member(args[0])
		tried := x.addTimer("set-live", templateID(&v1alpha1.MemberTemplate{ConfigSettings: x.Wish.Template.ConfigSettings})+"/"+m.Name, 1, betweenLiveChanges.most)
		if verb == "refused" {
			tried.Cause, tried.Error = v1alpha1.CauseSettingRefused, "no such level"
		} else {
			note(m, model.RecordOf(m, x.Wish.Template.ConfigSettings))
		}
	default:
		panic("unknown phrase live " + verb)
	}
}

const liveEdit = "2x2; live edit timeout:60; "

func TestSetLive(t *testing.T) {
	expectRule(t, "set-live+roll", []row{
		{"a replica goes first", liveEdit + "0a there", `SetLive: set timeout "60" on 0b first [counts set-live]`},
		{"one that has synced", liveEdit + "0b unlinked", `SetLive: set timeout "60" on 1b first`},
		{"or else a primary", "1x1; live edit timeout:60", `SetLive: set timeout "60" on 0a first`},
		{"then the rest together", liveEdit + "live taken 0b", `SetLive: set timeout "60" on 0a, 1a...1b [`},
		{"but for one that is loading", liveEdit + "live taken 0b; 1b loading", `SetLive: set timeout "60" on 0a...1a [`},
		{"which gets it later", "1x3; live edit timeout:60; live taken 0b; 0a as-wished; 0c loading", "waits: 0c is outdated...once it is up"},
		{"not while the first is silent", liveEdit + "live taken 0b; 0b hidden", "waits: 0b was given the new settings first"},
		{"nor while slots are unserved", liveEdit + "1a dead", "waits: ...some slots are not served"},
		{"nor in a pause", liveEdit + "paused", "blocked: 0a is outdated"},
		{"a refusal goes no further", liveEdit + "live refused 0b", "blocked: the new settings were refused, and no other member is given them: no such level [keeps set-live]"},
		{"even if that member has gone", liveEdit + "live refused 0b; 0b leaving", "blocked: the new settings were refused"},
		{"another edit is tried anew", liveEdit + "live refused 0b; live edit timeout:70", `SetLive: set timeout "70" on 0b first`},
		{"a removed setting gets its default", "2x2; live booted tcp-keepalive:60; live edit tcp-keepalive:", `SetLive: set tcp-keepalive "300"`},
		{"or rolls, if that is not known", "1x2; live booted tcp-keepalive:60; live edit tcp-keepalive:; 0a,0b version=12.0.0", "AddMembers"},
		{"one that is not live makes all roll", liveEdit + "live edit appendonly:yes", "AddMembers"},
		{"as does a lower maxclients", "2x2; live edit maxclients:50", "AddMembers"},
		{"and any edit without liveSettings", liveEdit + "live off", "AddMembers"},
		{"what may have been sent is sent again", liveEdit + "live unsure 0b hz", `SetLive: set hz "10", timeout "60" on 0b first`},
		{"but not without liveSettings, to a member that rolls anyway", "1x2; live edit timeout:60; live unsure 0b hz; live off", "AddMembers"},
		{"one that is leaving gets nothing", "1x2; live edit timeout:60; live taken 0a; 0b leaving", "nothing"},
		{"one that does not answer gets it later", liveEdit + "live taken 0b; 1b hidden", `SetLive: set timeout "60" on 0a...1a [`},
	})
}

const (
	cache      = "1x2; live booted maxmemory:104857600 maxmemory-policy:allkeys-lru; "
	halved     = "live edit maxmemory:50mb; "
	evictable  = "annotated allow-eviction true; "
	fullCache  = cache + "0a,0b limit=256Mi holds=80Mi; "
	smallCache = cache + "0a,0b limit=256Mi holds=10Mi; "
)

func TestLiveMemoryObeysTheGuard(t *testing.T) {
	expectRule(t, "set-live", []row{
		{"a lower limit that the data fits", smallCache + halved + "0a there", `SetLive: set maxmemory "52428800"`},
		{"one that it does not", fullCache + halved + "0a there", "blocked: ...allow-eviction"},
		{"it is the primary's data that counts", fullCache + halved + "0b holds=10Mi", "blocked"},
		{"unless eviction is allowed", fullCache + evictable + halved + "0a there", "SetLive"},
		{"and possible", fullCache + evictable + halved + "live edit maxmemory-policy:noeviction", "blocked: ...noeviction evicts nothing"},
		{"a higher limit", fullCache + "live edit maxmemory:150mb", "SetLive"},
		{"a policy that would evict at once", fullCache + "0a holds=120Mi; live edit maxmemory-policy:allkeys-lfu", "blocked: ...would evict keys at once"},
		{"one that evicts nothing", fullCache + "0a holds=120Mi; live edit maxmemory-policy:noeviction", "SetLive"},
		{"one on a cache that is just full", fullCache + "0a holds=100Mi; live edit maxmemory-policy:allkeys-lfu", "SetLive"},
		{"scaling comes first", smallCache + halved + "shards 2", "waits: ...scaling comes first"},
		{"but not for other settings", smallCache + "shards 2; live edit timeout:60", "SetLive"},
		{"so does a migration that nobody asked for", "2x1; live booted maxmemory:104857600; 0a,1a limit=256Mi holds=10Mi; 0a sends=1a:5; " + halved + "0a there", "waits: ...scaling comes first"},
		{"a first limit that the data does not fit", "1x1; 0a holds=80Mi set=maxmemory:0; " + halved + "0a there", "blocked: ...allow-eviction"},
		{"a policy with no limit evicts nothing", "1x1; 0a holds=80Mi set=maxmemory:0; live edit maxmemory-policy:allkeys-lru", "SetLive"},
		{"a higher limit on a cache that is still over it", fullCache + "0a holds=180Mi; live edit maxmemory:150mb", "SetLive"},
	})
}

func TestPutBack(t *testing.T) {
	const booted = "2x2; live booted timeout:60; "
	expectRule(t, "put-back", []row{
		{"what is as the config says", booted + "0a there", "nothing"},
		{"what is not", booted + "1a set=timeout:7", `PutBack: 1a has timeout "7" in place of "60"; it is put back [counts put-back/1a]`},
		{"in a pause too", booted + "paused; 1a set=timeout:7", "PutBack"},
		{"to the member's own value while an edit is on its way", booted + "live edit timeout:90; 1a set=timeout:7", `PutBack: ...in place of "60"`},
		{"not just after a live change, which may not be on record yet", booted + "1a set=timeout:7; timer set-live - 1 200ms", "waits: ... which may be a live change that is not on record yet"},
		{"but soon after", booted + "1a set=timeout:7; timer set-live - 1 2s; after 2s", "PutBack"},
		{"not in a fight", booted + "1a set=timeout:7; timer put-back/1a - 5 1s", `waits: 1a has timeout "7" in place of "60" again`},
		{"nor without liveSettings", booted + "live off; 1a set=timeout:7", "nothing"},
		{"nor during a repair", booted + "0a dead; 1a set=timeout:7", "nothing"},
		{"a setting that the config leaves out is not managed", booted + "1a set=hz:50", "nothing"},
		{"but the policy is", booted + "1a set=maxmemory-policy:allkeys-lru", `PutBack: ...in place of "noeviction"`},
		{"a change that was cut short is not by hand", booted + "live unsure 1a timeout; 1a set=timeout:7", "nothing"},
		{"a server may lower maxclients as it boots", "1x1; live booted maxclients:50000; 0a set=maxclients:4064", "nothing"},
		{"but not raise it", "1x1; live booted maxclients:50000; 0a set=maxclients:60000", "PutBack"},
		{"nor lower a usual one", "1x1; live booted maxclients:5000; 0a set=maxclients:4064", "PutBack"},
		{"a newcomer is tuned first", booted + "1b unprepared set=timeout:7", "nothing"},
		{"one that is loading takes no setting", booted + "1b loading set=timeout:7", "nothing"},
		{"one that is leaving needs none", booted + "1b leaving set=timeout:7", "nothing"},
		{"a setting that cannot be changed live is left", "1x1; live booted appendonly:no; 0a set=appendonly:yes", "nothing"},
		{"a lowered limit is raised", "1x1; live booted timeout:60; 0a limit=256Mi holds=10Mi set=maxmemory:50000000", "PutBack: 0a has maxmemory"},
		{"unless the operator may have lowered it to evict", "1x1; live booted timeout:60; " + evictable + "0a limit=256Mi holds=10Mi set=maxmemory:50000000", "nothing"},
		{"or set one where there was none", "1x1; live booted timeout:60; " + evictable + "0a set=maxmemory:50000000", "nothing"},
		{"it never lifts one", smallCache + evictable + "0a set=maxmemory:0", "PutBack: 0a has maxmemory"},
		{"the limit that it booted with is for tuning", smallCache + "0a configured=maxmemory:250000000 set=maxmemory:250000000 set=maxmemory-policy:noeviction", "nothing"},
		{"a policy that evicts is put back", cache + "0a set=maxmemory-policy:allkeys-lfu", "PutBack: 0a has maxmemory-policy"},
		{"but not while slots move", "2x1; live booted maxmemory-policy:allkeys-lru; 0a sends=1a:5 set=maxmemory-policy:allkeys-lfu", "waits: ...keeps it while slots move"},
		{"noeviction is, even then", booted + "0a sends=1a:5 set=maxmemory-policy:allkeys-lfu", "PutBack"},
		{"and so is a limit", booted + "0a sends=1a:5 limit=256Mi holds=10Mi set=maxmemory:250000000", "PutBack: 0a has maxmemory"},
		{"a raised limit is lowered if the data fits", "1x1; live booted timeout:60; 0a limit=256Mi holds=10Mi set=maxmemory:250000000", "PutBack: 0a has maxmemory"},
		{"and stays if it has grown", "1x1; live booted timeout:60; 0a limit=256Mi holds=220Mi set=maxmemory:250000000", "blocked: 0a has maxmemory ...allow-eviction"},
	})
}
