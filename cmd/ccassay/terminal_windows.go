package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapeCodes reports whether the console now acts on escape codes. Otherwise it would print them.
func enableEscapeCodes(console *os.File) bool {
	handle := windows.Handle(console.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(handle, &mode); err != nil {
		return false
	}
	err := windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return err == nil
}
