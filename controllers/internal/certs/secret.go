package certs

import (
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	// leastRSABits is what OpenSSL accepts in the official image.
	leastRSABits = 2048
	// maxFileBytes lets the material in force, which holds its bundle twice, fit in one Secret.
	maxFileBytes = 256 << 10
)

// FromSecret checks a user's Secret, which is nil if it does not exist, and returns its material
// in a form that OpenSSL reads. Expiry is no error. An error names the Secret and the cause.
func FromSecret(secret *corev1.Secret, name, serviceHost string) (Material, error) {
	if secret == nil {
		return Material{}, fmt.Errorf("TLS Secret %q does not exist", name)
	}
	material, err := read(secret.Data, serviceHost)
	if err != nil {
		return Material{}, fmt.Errorf("TLS Secret %q: %w", name, err)
	}
	return material, nil
}

func read(files map[string][]byte, serviceHost string) (Material, error) {
	for _, file := range []string{certKey, keyKey, caKey} {
		if len(files[file]) == 0 {
			return Material{}, fmt.Errorf("key %s is missing or empty", file)
		}
		if len(files[file]) > maxFileBytes {
			return Material{}, fmt.Errorf("%s is larger than %d KiB", file, maxFileBytes>>10)
		}
	}
	shown, bundle, err := Material{Cert: string(files[certKey]), CA: string(files[caKey])}.parse()
	if err != nil {
		return Material{}, err
	}
	key, err := privateKey(string(files[keyKey]))
	if err != nil {
		return Material{}, err
	}
	material := Material{Cert: encode(shown), Key: key, CA: encode(bundle)}
	if _, err := tls.X509KeyPair([]byte(material.Cert), []byte(key)); err != nil {
		return Material{}, fmt.Errorf("%s does not match the first certificate in %s: %w", keyKey, certKey, err)
	}
	if err := checkNames(shown[0], serviceHost); err != nil {
		return Material{}, err
	}
	if err := checkUsage(shown[0]); err != nil {
		return Material{}, err
	}
	if _, err := trust(shown, bundle); err != nil {
		return Material{}, fmt.Errorf("%s does not chain to %s: %w", certKey, caKey, err)
	}
	return material, nil
}

func checkNames(leaf *x509.Certificate, serviceHost string) error {
	if leaf.VerifyHostname(serviceHost) != nil {
		return fmt.Errorf("the certificate's DNS names do not cover %s", serviceHost)
	}
	wildcard := "*." + serviceHost
	if !slices.ContainsFunc(leaf.DNSNames, func(name string) bool { return strings.EqualFold(name, wildcard) }) {
		return fmt.Errorf("the certificate's DNS names do not cover %s, which names the members", wildcard)
	}
	return nil
}

// checkUsage judges as OpenSSL does: no list of usages allows all, and anyExtendedKeyUsage allows none.
func checkUsage(leaf *x509.Certificate) error {
	limited := len(leaf.ExtKeyUsage)+len(leaf.UnknownExtKeyUsage) > 0
	switch {
	case limited && !slices.Contains(leaf.ExtKeyUsage, x509.ExtKeyUsageServerAuth):
		return errors.New("the certificate lacks the server auth usage")
	case limited && !slices.Contains(leaf.ExtKeyUsage, x509.ExtKeyUsageClientAuth):
		return errors.New("the certificate lacks the client auth usage, which members need to reach each other")
	case leaf.KeyUsage != 0 && leaf.KeyUsage&x509.KeyUsageDigitalSignature == 0:
		return errors.New("the certificate lacks the digital signature usage")
	}
	if key, isRSA := leaf.PublicKey.(*rsa.PublicKey); isRSA && key.N.BitLen() < leastRSABits {
		return fmt.Errorf("the certificate's RSA key has %d bits, and needs at least %d", key.N.BitLen(), leastRSABits)
	}
	return nil
}
