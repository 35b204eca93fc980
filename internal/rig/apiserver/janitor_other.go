//go:build !unix

package apiserver

import "os/exec"

func detach(*exec.Cmd) {}
