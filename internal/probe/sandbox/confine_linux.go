package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// confine does what --size and --disable-userns do in bubblewrap 0.8. It runs before any code of
// the release, with one capability, and then starts the launcher again without that.
// Each of these calls holds for one thread, and exec leaves only that thread.
func confine(launcher []string) error {
	runtime.LockOSThread()
	scratch, err := os.Getwd()
	if err != nil {
		return err
	}
	// bubblewrap's own mounts belong to an outer user namespace, where the capability does not count.
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		return fmt.Errorf("making a mount namespace, as a bubblewrap before 0.8 needs: %w", err)
	}
	for _, folder := range slices.Compact([]string{"/tmp", scratch}) {
		size := "mode=0755,size=" + strconv.Itoa(maxScratchBytes)
		if err := cmp.Or(os.MkdirAll(folder, 0o700), unix.Mount("tmpfs", folder, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, size)); err != nil {
			return fmt.Errorf("limiting the size of %s: %w", folder, err)
		}
	}
	var none [2]unix.CapUserData
	err = cmp.Or(os.Chdir(scratch), forbidUserNamespaces(), unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]))
	if err != nil {
		return fmt.Errorf("giving up privileges: %w", err)
	}
	return unix.Exec(launcherPath, launcher, nil)
}

// forbidUserNamespaces installs a seccomp filter, since a process would have every capability in a user namespace of its own.
func forbidUserNamespaces() error {
	architecture, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return fmt.Errorf("bubblewrap 0.8 or later is needed on %s", runtime.GOARCH)
	}
	const (
		// These are offsets into struct seccomp_data.
		callNumber, callArchitecture, firstArgument = 0, 4, 16
		// firstX32Call starts a second table of calls on amd64.
		firstX32Call = 0x40000000

		load      = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		ifEqual   = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		ifAtLeast = unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
		ifHasBit  = unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K
		answer    = unix.BPF_RET | unix.BPF_K
	)
	// Jt and Jf count the instructions to skip.
	filter := []unix.SockFilter{
		{Code: load, K: callArchitecture},
		{Code: ifEqual, K: architecture, Jf: 9}, // else to ENOSYS
		{Code: load, K: callNumber},
		{Code: ifAtLeast, K: firstX32Call, Jt: 7},   // to ENOSYS
		{Code: ifEqual, K: unix.SYS_CLONE3, Jt: 6},  // to ENOSYS: a filter cannot see its flags, and callers then use clone
		{Code: ifEqual, K: unix.SYS_CLONE, Jt: 1},   // to the flags
		{Code: ifEqual, K: unix.SYS_UNSHARE, Jf: 2}, // else to allow
		{Code: load, K: firstArgument},
		{Code: ifHasBit, K: unix.CLONE_NEWUSER, Jt: 1}, // to EPERM
		{Code: answer, K: unix.SECCOMP_RET_ALLOW},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, failure := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); failure != 0 {
		return failure
	}
	return nil
}
