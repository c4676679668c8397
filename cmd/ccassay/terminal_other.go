//go:build !windows

package main

import "os"

// enableEscapeCodes has nothing to do here, as every terminal but a dumb one understands them.
func enableEscapeCodes(*os.File) bool { return true }
