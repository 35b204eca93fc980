//go:build unix

package apiserver

import (
	"os/exec"
	"syscall"
)

// detach keeps a signal to this process's group, such as Ctrl-C, from the command.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
