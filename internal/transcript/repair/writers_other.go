//go:build !linux

package repair

import "os"

// Only Linux tells whether a file is open for writing, or makes those who open it wait.

func hasWriter(*os.File) (writing, known bool) { return false, false }

func holdBackOthers(*os.File) {}
