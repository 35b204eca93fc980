package apiserver

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// janitor is a shell that waits for the end of a pipe which only this process holds. However
// this process ends, the janitor then kills the servers and removes their folder.
type janitor struct {
	dir string
	// sweep has that happen now, and waits for it.
	sweep func() error
}

// sweepScript removes the launchers first, so that no server starts after the kill.
// envtest makes each server the leader of a process group.
const sweepScript = `read -r _
rm -f "$1"/*.launcher
for file in "$1"/*.pid; do
	[ -f "$file" ] && kill -s KILL -- "-$(cat "$file")"
done
rm -rf "$1" || { sleep 1; rm -rf "$1"; }`

func startJanitor() (*janitor, error) {
	dir, err := os.MkdirTemp("", "valkey-sim-")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("sh", "-c", sweepScript, "janitor", dir)
	detach(cmd)
	pipe, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &janitor{dir: dir, sweep: sync.OnceValue(func() error { return errors.Join(pipe.Close(), cmd.Wait()) })}, nil
}

// watched returns a program that runs binary under the janitor's watch.
func (j *janitor) watched(binary string) (string, error) {
	base := filepath.Join(j.dir, filepath.Base(binary))
	// Fewer garbage collections make the start much cheaper, for some memory.
	script := "#!/bin/sh\n" +
		`[ "$1" = --help ] || echo $$ >` + shellQuote(base+".pid") + " || exit\n" +
		"GOGC=200 exec " + shellQuote(binary) + ` "$@"` + "\n"
	// A shell writes it: a child that another goroutine forks while this process
	// had the file open would keep it from being run.
	write := exec.Command("sh", "-c", `cat >"$1" && chmod 700 "$1"`, "launcher", base+".launcher")
	write.Stdin = strings.NewReader(script)
	return base + ".launcher", write.Run()
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
