package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// build makes one simulator in scratch that holds every one of the mutants, all switched off.
func build(ctx context.Context, root, scratch string, mutants []mutant) (simulator, error) {
	weaves, errs := map[string]*weave{}, []error{}
	for _, m := range mutants {
		if err := m.weaveInto(ctx, weaves, root, filepath.Join(scratch, "patched", m.name)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", m.name, err))
		}
	}
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{}
	replace := func(file string, text []byte) {
		overlay.Replace[file] = filepath.Join(scratch, "woven", file)
		errs = append(errs, writeFile(overlay.Replace[file], text))
	}
	for file, w := range weaves {
		replace(file, w.bytes())
		replace(filepath.Join(filepath.Dir(file), "mutant_switch.go"), switchFile(w.file.Name.Name))
	}
	text, err := json.Marshal(overlay)
	overlayPath, program := filepath.Join(scratch, "overlay.json"), filepath.Join(scratch, "valkey-sim")
	if err := errors.Join(append(errs, err, writeFile(overlayPath, text))...); err != nil {
		return simulator{}, err
	}
	command := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-overlay="+overlayPath, "-o", program, "./cmd/valkey-sim")
	command.Dir = root
	if output, err := command.CombinedOutput(); err != nil {
		return simulator{}, fmt.Errorf("build the simulator: %w\n%s", err, output)
	}
	return simulator{program: program}, nil
}

func (m mutant) weaveInto(ctx context.Context, weaves map[string]*weave, root, scratch string) error {
	patched, err := m.apply(ctx, root, scratch)
	if err != nil {
		return err
	}
	for file, text := range patched {
		if weaves[file] == nil {
			original, err := os.ReadFile(filepath.Join(root, file))
			if err != nil {
				return err
			}
			w, err := newWeave(original)
			if err != nil {
				return err
			}
			weaves[file] = w
		}
		if err := weaves[file].add(m.name, text); err != nil {
			return err
		}
	}
	return nil
}
