package certs

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"errors"
	"slices"
	"time"
)

// period is when every certificate of a chain is valid.
type period struct {
	from, until time.Time
}

func periodOf(chain []*x509.Certificate) period {
	valid := period{chain[0].NotBefore, chain[0].NotAfter}
	for _, cert := range chain[1:] {
		if cert.NotBefore.After(valid.from) {
			valid.from = cert.NotBefore
		}
		if cert.NotAfter.Before(valid.until) {
			valid.until = cert.NotAfter
		}
	}
	return valid
}

// trust says when a member with this bundle accepts the certificates shown, from both a server and a client.
// It needs no clock: a chain that is ever valid is valid when the last of its certificates starts.
func trust(shown, bundle []*x509.Certificate) (period, error) {
	// OpenSSL, unlike Go, ends a chain only at a self-signed certificate.
	if !slices.ContainsFunc(bundle, isRoot) {
		return period{}, errors.New("it holds no self-signed root, which Valkey needs")
	}
	options := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool()}
	for _, cert := range shown[1:] {
		options.Intermediates.AddCert(cert)
	}
	for _, cert := range bundle {
		if isRoot(cert) {
			options.Roots.AddCert(cert)
		} else {
			options.Intermediates.AddCert(cert)
		}
	}
	var longest period
	var firstErr error
	for _, options.CurrentTime = range starts(shown[0], slices.Concat(shown, bundle)) {
		chains, err := verifyBothWays(shown[0], options)
		firstErr = cmp.Or(firstErr, err)
		for _, chain := range chains {
			if valid := periodOf(chain); longest == (period{}) {
				longest = valid
			} else if valid.until.After(longest.until) {
				longest.until = valid.until
			}
		}
	}
	if longest == (period{}) {
		return period{}, firstErr
	}
	return longest, nil
}

// starts lists, in order, the leaf's start and the later ones of others that fall within its life.
func starts(leaf *x509.Certificate, others []*x509.Certificate) []time.Time {
	times := []time.Time{leaf.NotBefore}
	for _, cert := range others {
		if cert.NotBefore.After(leaf.NotBefore) && !cert.NotBefore.After(leaf.NotAfter) {
			times = append(times, cert.NotBefore)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return slices.CompactFunc(times, time.Time.Equal)
}

// verifyBothWays asks twice, because Verify is content with any one of the usages that it is given.
func verifyBothWays(leaf *x509.Certificate, options x509.VerifyOptions) ([][]*x509.Certificate, error) {
	options.KeyUsages = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	if _, err := leaf.Verify(options); err != nil {
		return nil, err
	}
	options.KeyUsages = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	return leaf.Verify(options)
}

func isRoot(cert *x509.Certificate) bool { return bytes.Equal(cert.RawSubject, cert.RawIssuer) }
