// Package testcert makes certificate authorities and leaves for tests and the simulator.
package testcert

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"math/big"
	"time"
)

// Spec describes a certificate. Unless P256 is set, the key derives from the spec, so the
// same spec from the same issuer gives the same bytes. Such keys are no secret.
type Spec struct {
	// Name is the common name. Vary it to get another key.
	Name     string
	DNSNames []string
	// NotBefore defaults to the year 1990, and NotAfter to 2190.
	NotBefore, NotAfter time.Time
	// Usages defaults, for a leaf, to both server and client authentication.
	Usages []x509.ExtKeyUsage
	// P256 asks for a random ECDSA key in place of an Ed25519 one.
	P256 bool
}

// Pair is a certificate and its key.
type Pair struct {
	CertPEM, KeyPEM []byte
	Cert            *x509.Certificate
	key             crypto.Signer
}

// NewCA returns a self-signed authority.
func NewCA(spec Spec) (*Pair, error) { return create(spec, nil, true) }

// Issue returns a leaf that p has signed.
func (p *Pair) Issue(spec Spec) (*Pair, error) { return create(spec, p, false) }

// IssueCA returns an intermediate authority that p has signed.
func (p *Pair) IssueCA(spec Spec) (*Pair, error) { return create(spec, p, true) }

// Must panics on an error, which only a malformed spec causes.
func Must(pair *Pair, err error) *Pair {
	if err != nil {
		panic(err)
	}
	return pair
}

func create(spec Spec, issuer *Pair, authority bool) (*Pair, error) {
	template := spec.template(authority)
	identity := fmt.Appendf(nil, "%q %q %d %d %d %t", spec.Name, spec.DNSNames,
		template.NotBefore.Unix(), template.NotAfter.Unix(), template.ExtKeyUsage, authority)
	if issuer != nil {
		identity = append(identity, issuer.Cert.Raw...)
	}
	seed := sha256.Sum256(identity)
	template.SerialNumber = new(big.Int).SetBytes(seed[:8])

	key, err := newKey(spec.P256, seed)
	if err != nil {
		return nil, err
	}
	if issuer == nil {
		issuer = &Pair{Cert: template, key: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Cert, key.Public(), issuer.key)
	if err != nil {
		return nil, fmt.Errorf("certificate %q: %w", spec.Name, err)
	}
	cert, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, fmt.Errorf("certificate %q: %w", spec.Name, err)
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	return &Pair{
		CertPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		KeyPEM:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
		Cert:    cert,
		key:     key,
	}, nil
}

func newKey(p256 bool, seed [ed25519.SeedSize]byte) (crypto.Signer, error) {
	if p256 {
		return ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	}
	return ed25519.NewKeyFromSeed(seed[:]), nil
}

func (spec Spec) template(authority bool) *x509.Certificate {
	cert := &x509.Certificate{
		Subject:               pkix.Name{CommonName: spec.Name},
		DNSNames:              spec.DNSNames,
		NotBefore:             spec.NotBefore,
		NotAfter:              spec.NotAfter,
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           spec.Usages,
		BasicConstraintsValid: true,
		IsCA:                  authority,
	}
	if cert.NotBefore.IsZero() {
		cert.NotBefore = time.Date(1990, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	if cert.NotAfter.IsZero() {
		cert.NotAfter = time.Date(2190, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	if authority {
		cert.KeyUsage |= x509.KeyUsageCertSign
	} else if cert.ExtKeyUsage == nil {
		cert.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
	}
	return cert
}
