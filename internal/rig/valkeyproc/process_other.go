//go:build !linux

package valkeyproc

import (
	"errors"
	"os"
	"os/exec"
)

const (
	terminate = iota
	kill
	hang
	resume
)

func startTethered(*exec.Cmd) error { return errors.New("real Valkey servers run only on Linux") }

func (s *Server) signal(int) {}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// Footprint is 0, since no server runs.
func (s *Server) Footprint() int64 { return 0 }
