package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const patchFolder = "hack/mutants/patches"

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

func readMutants(root string) ([]mutant, error) {
	folder, err := filepath.Abs(filepath.Join(root, patchFolder))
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

// apply patches copies of the files in scratch, and returns the copy of each. The checkout is never touched.
func (m mutant) apply(ctx context.Context, root, scratch string) (map[string]string, error) {
	copies := map[string]string{}
	for _, file := range m.files {
		text, err := os.ReadFile(filepath.Join(root, file))
		if err != nil {
			return nil, err
		}
		copies[file] = filepath.Join(scratch, file)
		if err := os.MkdirAll(filepath.Dir(copies[file]), 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(copies[file], text, 0o600); err != nil {
			return nil, err
		}
	}
	git := exec.CommandContext(ctx, "git", "apply", m.patch)
	git.Dir = scratch
	if output, err := git.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the patch no longer applies: %w\n%s", err, output)
	}
	return copies, nil
}

func (m mutant) build(ctx context.Context, root, scratch string) (simulator, error) {
	copies, err := m.apply(ctx, root, scratch)
	if err != nil {
		return "", err
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{copies})
	if err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "overlay.json")
	if err := os.WriteFile(path, overlay, 0o600); err != nil {
		return "", err
	}
	return buildSimulator(ctx, root, scratch, "-overlay="+path)
}
