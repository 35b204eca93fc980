package certs

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
)

const (
	certKey = "tls.crt"
	keyKey  = "tls.key"
	caKey   = "ca.crt"

	certificateBlock = "CERTIFICATE"
)

// blocks reads a PEM file. Byte order marks, which files that were joined have in the middle, are dropped.
func blocks(file, text string) ([]*pem.Block, error) {
	var found []*pem.Block
	rest := []byte(strings.ReplaceAll(text, "\ufeff", ""))
	for {
		var block *pem.Block
		if block, rest = pem.Decode(rest); block == nil {
			break
		}
		found = append(found, block)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s is not PEM", file)
	}
	// The decoder skips what it cannot read, which would silently drop a CA from a bundle.
	if len(found) != strings.Count(text, "-----BEGIN ") {
		return nil, fmt.Errorf("%s has a damaged PEM block", file)
	}
	return found, nil
}

func certificates(file, text string) ([]*x509.Certificate, error) {
	found, err := blocks(file, text)
	if err != nil {
		return nil, err
	}
	var certs []*x509.Certificate
	for _, block := range found {
		if block.Type != certificateBlock {
			continue
		}
		cert, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("%s holds a certificate that cannot be read: %w", file, err)
		}
		certs = append(certs, cert)
	}
	if len(certs) == 0 {
		return nil, fmt.Errorf("%s holds no certificate", file)
	}
	return certs, nil
}

// privateKey returns the first key of a PEM file, alone.
func privateKey(text string) (string, error) {
	found, err := blocks(keyKey, text)
	if err != nil {
		return "", err
	}
	for _, block := range found {
		if !strings.HasSuffix(block.Type, "PRIVATE KEY") {
			continue
		}
		if strings.HasPrefix(block.Type, "ENCRYPTED") || block.Headers["DEK-Info"] != "" {
			return "", errors.New(keyKey + " is encrypted with a passphrase")
		}
		return string(pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: block.Bytes})), nil
	}
	return "", errors.New(keyKey + " holds no private key")
}

func encode(certs []*x509.Certificate) string {
	var text []byte
	for _, cert := range certs {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: certificateBlock, Bytes: cert.Raw})...)
	}
	return string(text)
}

func (m Material) parse() (shown, bundle []*x509.Certificate, err error) {
	if shown, err = certificates(certKey, m.Cert); err != nil {
		return nil, nil, err
	}
	bundle, err = certificates(caKey, m.CA)
	return shown, bundle, err
}
