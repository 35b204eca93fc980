// Package certs checks a cluster's TLS material, and plans how to go from one
// to the next without members ceasing to trust each other.
//
// Its functions parse and verify on every call, so callers on a hot path should keep their results.
package certs

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/pem"
	"time"
)

// Material is what a member shows and trusts, as PEM: its certificate followed by any
// intermediates, its private key, and a bundle of CAs.
type Material struct {
	Cert, Key, CA string
}

// Revision names the material in 12 hex digits. The certificate stands for its key.
func (m Material) Revision() string {
	sum := sha256.Sum256([]byte(m.Cert + "\x00" + m.CA))
	return hex.EncodeToString(sum[:6])
}

// LeafDER is the certificate that a handshake shows first, or nil if there is none.
func (m Material) LeafDER() []byte {
	block, _ := pem.Decode([]byte(m.Cert))
	if block == nil {
		return nil
	}
	return block.Bytes
}

// LeafPEM is LeafDER as PEM.
func (m Material) LeafPEM() string {
	der := m.LeafDER()
	if der == nil {
		return ""
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: certificateBlock, Bytes: der}))
}

// Expiry is when the leaf, or a certificate that it depends on, expires.
// Other CAs in the bundle do not count. It is zero for material that cannot be read.
func (m Material) Expiry() time.Time { return m.validity().until }

func (m Material) validity() period {
	shown, bundle, err := m.parse()
	if err != nil {
		return period{}
	}
	if valid, err := trust(shown, bundle); err == nil {
		return valid
	}
	return periodOf(shown[:1])
}
