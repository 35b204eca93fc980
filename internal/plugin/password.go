package plugin

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// maxPasswordBytes stops a wrong file on standard input from being read without end.
const maxPasswordBytes = 4096

// PasswordHash is an entry for a binding's passwordHashes.
type PasswordHash struct {
	SHA256 string `json:"sha256"`
}

func (h PasswordHash) text() string { return h.SHA256 + "\n" }

// HashPassword hashes the one line that in holds. At a terminal it prompts, and hides what is typed.
func HashPassword(in io.Reader, prompt io.Writer) (PasswordHash, error) {
	password, err := readPassword(in, prompt)
	if err != nil {
		return PasswordHash{}, fmt.Errorf("reading the password: %w", err)
	}
	if len(password) > maxPasswordBytes {
		return PasswordHash{}, fmt.Errorf("the password is longer than %d bytes", maxPasswordBytes)
	}
	// An editor's byte-order mark and line ends are no part of the password.
	password = bytes.TrimRight(bytes.TrimPrefix(password, []byte("\ufeff")), "\r\n")
	switch {
	case len(password) == 0:
		return PasswordHash{}, errors.New("the password is empty; type it, or pipe it to standard input")
	case bytes.ContainsAny(password, "\r\n"):
		return PasswordHash{}, errors.New("the input has more than one line")
	}
	sum := sha256.Sum256(password)
	return PasswordHash{SHA256: hex.EncodeToString(sum[:])}, nil
}

func readPassword(in io.Reader, prompt io.Writer) ([]byte, error) {
	file, ok := in.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return io.ReadAll(io.LimitReader(in, maxPasswordBytes+1))
	}
	// In raw mode Ctrl-C arrives as a key, so echo is restored on that path too.
	state, err := term.MakeRaw(int(file.Fd()))
	if err != nil {
		return nil, err
	}
	password, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{file, prompt}, "").ReadPassword("Password: ")
	return []byte(password), errors.Join(err, term.Restore(int(file.Fd()), state))
}
