package valkeyproc

import (
	"os"
	"os/exec"
	"syscall"
)

const (
	terminate = syscall.SIGTERM
	kill      = syscall.SIGKILL
	hang      = syscall.SIGSTOP
	resume    = syscall.SIGCONT
)

// startTethered gives the server a process group, which keeps a terminal's Ctrl-C from it
// and lets a signal reach the children that it forks for snapshots.
func startTethered(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: kill, Setpgid: true}
	return cmd.Start()
}

func (s *Server) signal(signal syscall.Signal) {
	// This fails only if the process has ended, and then its number may be another's.
	if err := s.process.Signal(syscall.Signal(0)); err != nil {
		return
	}
	if signal == terminate {
		_ = s.process.Signal(signal)
	} else {
		_ = syscall.Kill(-s.process.Pid, signal)
	}
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
