package e2e

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// built is the folder of the project's programs, which all tests share.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "e2e-programs-"); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := os.RemoveAll(built); err != nil {
		log.Fatal(err)
	}
}

var buildPrograms = sync.OnceValue(func() error {
	output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", built, "../cmd/valkey-sim", "../cmd/kubectl-valkey").CombinedOutput()
	if err != nil {
		return fmt.Errorf("build the programs: %w\n%s", err, output)
	}
	return nil
})

// linkPrograms makes valkey-sim and kubectl-valkey appear in a folder.
func linkPrograms(bin string) error {
	link := func(name string) error { return os.Symlink(filepath.Join(built, name), filepath.Join(bin, name)) }
	return errors.Join(buildPrograms(), link("valkey-sim"), link("kubectl-valkey"))
}
