package certs

import (
	"errors"
	"fmt"
	"time"
)

// NextAt is Next with a clock. It refuses material that is not valid now, and lets
// any that is replace expired material, which no member trusts any more.
func NextAt(inForce, wanted Material, now time.Time) (Material, error) {
	if inForce == wanted {
		return wanted, nil
	}
	switch valid := wanted.validity(); {
	case now.Before(valid.from):
		return Material{}, fmt.Errorf("the new certificate is not valid before %s", valid.from.UTC().Format(time.RFC3339))
	case now.After(valid.until):
		return Material{}, fmt.Errorf("the new certificate expired at %s", valid.until.UTC().Format(time.RFC3339))
	case now.After(inForce.Expiry()):
		return wanted, nil
	}
	return Next(inForce, wanted)
}

// Next returns the material to put in force next: one such that members that have it and members
// that still have inForce trust each other. That is wanted, or a stage from which wanted is safe.
// Expiry plays no part.
func Next(inForce, wanted Material) (Material, error) {
	if inForce == wanted {
		return wanted, nil
	}
	switch newIsTrusted, oldIsTrusted := inForce.trusts(wanted), wanted.trusts(inForce); {
	case newIsTrusted && oldIsTrusted:
		return wanted, nil
	case oldIsTrusted:
		// Everyone must have the new CA before anyone shows the new certificate.
		return Material{Cert: inForce.Cert, Key: inForce.Key, CA: wanted.CA}, nil
	case newIsTrusted:
		// Everyone must show the new certificate before anyone drops the old CA.
		return Material{Cert: wanted.Cert, Key: wanted.Key, CA: inForce.CA}, nil
	}
	return Material{}, errors.New("the running members would not trust the new certificate, and the new ca.crt would not trust theirs: " +
		"put both the old and the new CA in ca.crt, and remove the old one once the new certificate is served")
}

func (m Material) trusts(peer Material) bool {
	shown, bundle, err := Material{Cert: peer.Cert, CA: m.CA}.parse()
	if err != nil {
		return false
	}
	_, err = trust(shown, bundle)
	return err == nil
}
