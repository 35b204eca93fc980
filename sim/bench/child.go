package main

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// patience is how long anything may take in real time.
const patience = 5 * time.Minute

// child is the operator's process, as the benchmark sees it.
type child struct {
	command *exec.Cmd
	input   io.WriteCloser
	answers *json.Decoder
}

func (f *fleet) startOperator(ctx context.Context, haste int, profile string) (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, program)
	command.Env, command.Stderr = append(os.Environ(), operatorVariable+"=1"), os.Stderr
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.server.Certificate().Raw})
	return &child{command, input, json.NewDecoder(output)}, json.NewEncoder(input).Encode(launch{f.server.URL, ca, haste, profile})
}

func (c *child) ask(q question) (u usage, err error) {
	if err = json.NewEncoder(c.input).Encode(q); err == nil {
		err = c.answers.Decode(&u)
	}
	if err != nil {
		return u, fmt.Errorf("the operator does not answer: %w", err)
	}
	return u, nil
}

// await returns the operator's usage once it is as wanted.
func (c *child) await(ctx context.Context, period time.Duration, wanted func(usage) bool) (u usage, err error) {
	err = until(ctx, period, func() (bool, error) {
		u, err = c.ask(question{})
		return wanted(u), err
	})
	return u, err
}

func (c *child) stop(err *error) { *err = errors.Join(*err, c.input.Close(), c.command.Wait()) }

func until(ctx context.Context, period time.Duration, done func() (bool, error)) error {
	return wait.PollUntilContextTimeout(ctx, period, patience, true, func(context.Context) (bool, error) { return done() })
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
