package render

import (
	"strings"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

func reservedKey(key string) bool { return strings.HasPrefix(key, v1.Prefix) }

// usableKey reports whether users may set an annotation and Kubernetes would accept its key.
// It runs for each pod on each pass, which is too often for the library's regular expressions.
func usableKey(key string) bool {
	prefix, name, prefixed := strings.Cut(key, "/")
	if !prefixed {
		return len(key) <= 63 && isWord(key, "-_.")
	}
	for label := range strings.SplitSeq(prefix, ".") {
		if !isWord(label, "-") {
			return false
		}
	}
	return len(prefix) <= 253 && len(name) <= 63 && isWord(name, "-_.") && !reservedKey(key)
}

// isWord reports whether text is letters and digits, with any of inner between them.
func isWord(text, inner string) bool {
	for i := range len(text) {
		c := text[i]
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			continue
		}
		if i == 0 || i == len(text)-1 || strings.IndexByte(inner, c) < 0 {
			return false
		}
	}
	return text != ""
}

// interpretedByKubernetes reports whether the API server checks an annotation's value or forbids
// changing it. From a cluster's spec, one of these could block healing or loosen a pod's confinement.
func interpretedByKubernetes(key string) bool {
	switch key {
	case "kubernetes.io/config.mirror",
		"scheduler.alpha.kubernetes.io/tolerations",
		"controller.kubernetes.io/pod-deletion-cost",
		"seccomp.security.alpha.kubernetes.io/pod":
		return true
	}
	return strings.HasPrefix(key, "container.seccomp.security.alpha.kubernetes.io/") ||
		strings.HasPrefix(key, "container.apparmor.security.beta.kubernetes.io/")
}
