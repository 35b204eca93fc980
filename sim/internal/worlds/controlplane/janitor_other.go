//go:build !unix

package controlplane

import "os/exec"

func detach(*exec.Cmd) {}
