package observe

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/keyring"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

const (
	mostWords      = 40
	mostComplaints = 2
)

var (
	// logLine is a line of a server's log, as in "1:M 01 Jan 2030 00:00:00.000 # text". Warnings have "#".
	logLine = regexp.MustCompile(`(?m)^\d+:[A-Z] [^#*\n]*?\d ([#*.-]) (.*)$`)
	// secretLike matches an ACL password or hash, and the value of a setting that is named like a secret.
	secretLike = regexp.MustCompile(`(?i)[0-9a-f]{32,}|(^|[\s'"])[<>][^\s>]+|((?:pass|auth|secret|token)[\w.-]*[\s=]+)"(?:[^"\\]|\\.)*"?`)
)

// lastWords quotes why a server ended, after a colon, or is empty. One that has served may have
// logged keys and values, so only the complaint of one that failed to start is quoted.
func lastWords(m *model.Member, server *corev1.ContainerStatus, keys *keyring.Keyring) string {
	end := server.State.Terminated
	if end == nil || m.ID != "" {
		return ""
	}
	text := complaint(end.Message, keys.Operator.Wanted, keys.Operator.InForce, keys.Replication.Wanted, keys.Replication.InForce, keys.Reload)
	if text == "" {
		return ""
	}
	return ": " + text
}

// complaint picks the cause of a failed start out of the end of a log, and leaves secrets out.
func complaint(log string, secrets ...string) string {
	log = strings.ToValidUTF8(log, "")
	_, text, aboutSetting := strings.Cut(log, ">>>")
	if !aboutSetting {
		text = lastWarnings(log)
	}
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "(redacted)")
		}
	}
	words := strings.Fields(secretLike.ReplaceAllString(text, "${1}${2}(redacted)"))
	return strings.Join(words[:min(len(words), mostWords)], " ")
}

// lastWarnings returns the warnings that end a log. If it has none it returns the last line, which
// is then from the entry point or the container runtime.
func lastWarnings(log string) string {
	lines := logLine.FindAllStringSubmatch(log, -1)
	if len(lines) == 0 {
		log = strings.TrimSpace(log)
		return log[strings.LastIndexByte(log, '\n')+1:]
	}
	var warnings []string
	for _, line := range slices.Backward(lines) {
		// Advice on the kernel's settings comes with every start.
		if line[1] != "#" || strings.HasPrefix(line[2], "WARNING") {
			if len(warnings) > 0 {
				break
			}
			continue
		}
		if warnings = append(warnings, strings.TrimSpace(line[2])); len(warnings) == mostComplaints {
			break
		}
	}
	slices.Reverse(warnings)
	return strings.Join(warnings, "; ")
}
