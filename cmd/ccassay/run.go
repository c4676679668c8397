package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall"

	"ccassay/internal/library"
	"ccassay/internal/parallel"
	doc "ccassay/reports/document"
)

// process is what a run takes from outside, so that tests can supply their own.
type process struct {
	arguments      []string
	getenv         func(string) string
	environ        func() []string
	stdin          io.Reader
	stdout, stderr io.Writer
}

// exitCode ends a command that has already printed its result.
type exitCode int

const (
	exitError        exitCode = 1
	exitUsage        exitCode = 2
	exitAffected     exitCode = 3
	exitInconclusive exitCode = 4
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// usageError is a mistake in the command line.
type usageError struct{ error }

func run(ctx context.Context, p process) int {
	a := &app{process: p}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, p.arguments...)) // given nil, cobra would read os.Args
	command := root
	err := parallel.Guard(func() (err error) {
		command, err = root.ExecuteContextC(ctx)
		return err
	})
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(failure, syscall.EPIPE) {
		return int(exitError) // the reader of the output has left, as head does, and needs no message
	}
	_, isUsage := errors.AsType[usageError](err)
	if isUsage || !a.started || errors.Is(err, library.ErrArgument) {
		// cobra sets its suggestions on lines of their own.
		a.note(strings.Join(strings.Fields(err.Error()), " "))
		a.note(fmt.Sprintf("run '%s --help' for usage", command.CommandPath()))
		return int(exitUsage)
	}
	a.note(err.Error())
	return int(exitError)
}

// note writes one line to stderr.
func (a *app) note(text string) {
	a.progress.clear()
	_, _ = fmt.Fprintln(a.stderr, "ccassay:", doc.Visible(text))
}
