// Command apicheck holds the module's exported Go API to that of the last release, with apidiff.
// apidiff alone would not do: it exits with 0 whatever it finds, takes an internal package that
// moved for a break, and does not look into an internal type that an alias exports.
//
//	apicheck -apidiff 'COMMAND' FILE           compare the module with FILE
//	apicheck -apidiff 'COMMAND' -record FILE   write the module's API to FILE
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	apidiff := flag.String("apidiff", "apidiff", "the command that runs apidiff")
	dir := flag.String("module", ".", "the module's folder")
	recording := flag.Bool("record", false, "write the file instead of comparing with it")
	flag.Parse()
	if flag.NArg() != 1 || strings.TrimSpace(*apidiff) == "" {
		log.Fatal("usage: apicheck [-apidiff COMMAND] [-module FOLDER] [-record] FILE")
	}
	if err := run(strings.Fields(*apidiff), *dir, flag.Arg(0), *recording); err != nil {
		log.Fatal(err)
	}
}

func run(apidiff []string, dir, file string, recording bool) error {
	m, err := readModule(dir)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "apicheck-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	export := filepath.Join(scratch, "export.zip")

	if recording {
		// Export data names source files, and should not depend on where they were.
		if _, err := output(dir, []string{"GOFLAGS=-trimpath"}, append(apidiff, "-m", "-w", export, m.path)...); err != nil {
			return err
		}
		return copyExport(export, file, func(pkg string) (string, bool) { return pkg, m.exposes(pkg) })
	}
	if err := copyExport(file, export, func(pkg string) (string, bool) { return m.presentPath(pkg), true }); err != nil {
		return err
	}
	report, err := output(dir, nil, append(apidiff, "-m", "-incompatible", "-allow-internal", export, m.path)...)
	if err != nil {
		return err
	}
	if found := m.breaks(string(report)); len(found) > 0 {
		return fmt.Errorf("these changes break the released API in %s:\n%s", file, strings.Join(found, "\n"))
	}
	return nil
}

func output(dir string, environment []string, command ...string) ([]byte, error) {
	cmd := exec.Command(command[0], command[1:]...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), environment...), &complaints
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &complaints)
	}
	return out, nil
}
