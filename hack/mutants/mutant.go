package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	// plantedFolder holds slips that the search must find.
	plantedFolder = "hack/mutants/patches"
	// revertFolder holds a patch for each regression scenario, of the same name, that takes its fix out.
	revertFolder = "hack/mutants/reverts"
)

var (
	breaksLine  = regexp.MustCompile(`(?m)^Breaks: (\S+)$`)
	patchedFile = regexp.MustCompile(`(?m)^\+\+\+ b/(\S+)$`)
)

// mutant is a patch that plants one bug.
type mutant struct {
	name, patch string
	// breaks names the invariant that is to catch it.
	breaks string
	files  []string
}

func readMutants(root, folder string) ([]mutant, error) {
	folder, err := filepath.Abs(filepath.Join(root, folder))
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var mutants []mutant
	for _, entry := range entries {
		m := mutant{name: strings.TrimSuffix(entry.Name(), ".patch"), patch: filepath.Join(folder, entry.Name())}
		text, err := os.ReadFile(m.patch)
		if err != nil {
			return nil, err
		}
		breaks := breaksLine.FindSubmatch(text)
		if breaks == nil {
			return nil, fmt.Errorf(`%s has no line "Breaks: <invariant>"`, m.patch)
		}
		m.breaks = string(breaks[1])
		for _, match := range patchedFile.FindAllSubmatch(text, -1) {
			m.files = append(m.files, string(match[1]))
		}
		mutants = append(mutants, m)
	}
	return mutants, nil
}

// apply patches copies of the files in scratch, and returns the text of each. The checkout is never touched.
func (m mutant) apply(ctx context.Context, root, scratch string) (map[string][]byte, error) {
	for _, file := range m.files {
		text, err := os.ReadFile(filepath.Join(root, file))
		if err != nil {
			return nil, err
		}
		if err := writeFile(filepath.Join(scratch, file), text); err != nil {
			return nil, err
		}
	}
	git := exec.CommandContext(ctx, "git", "apply", m.patch)
	git.Dir = scratch
	if output, err := git.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the patch no longer applies: %w\n%s", err, output)
	}
	patched := map[string][]byte{}
	for _, file := range m.files {
		text, err := os.ReadFile(filepath.Join(scratch, file))
		if err != nil {
			return nil, err
		}
		patched[file] = text
	}
	return patched, nil
}

func writeFile(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
