//go:build amd64 || arm64

package protocol

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

const loanPrefix = "mashgym-"

// Lend makes the memory of a Loan, for a server. Closing the file withdraws the offer.
func Lend(size int) (*os.File, Loan, error) {
	name := rand.Text()
	fd, err := unix.MemfdCreate(loanPrefix+name, unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, Loan{}, err
	}
	file := os.NewFile(uintptr(fd), name)
	if err = errors.Join(file.Chmod(0o600), file.Truncate(int64(size))); err == nil {
		// Shortening a mapped file would crash whoever touches it next.
		_, err = unix.FcntlInt(file.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_SEAL)
	}
	if err != nil {
		file.Close()
		return nil, Loan{}, err
	}
	return file, Loan{PID: os.Getpid(), FD: fd, Name: name, Size: size}, nil
}

// open maps the memory, or gives nil. Whatever a server says, it opens only a memfd of the loan's name.
func (l Loan) open() []byte {
	path := fmt.Sprintf("/proc/%d/fd/%d", l.PID, l.FD)
	if target, _ := os.Readlink(path); target != "/memfd:"+loanPrefix+l.Name+" (deleted)" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() != int64(l.Size) {
		return nil
	}
	return mapCollected(file, l.Size)
}

// mapCollected maps a file over the whole pages of a new Go slice, or gives nil. The collector then
// knows when the last tensor in it is gone, so a result that outlives its client never dangles.
func mapCollected(file *os.File, size int) []byte {
	page := os.Getpagesize()
	backing := make([]byte, size+2*page)
	skip := int(-uintptr(unsafe.Pointer(&backing[0])) % uintptr(page))
	mapOver := func(first *byte, fd int, flags uintptr) (done bool) {
		// unix.MmapPtr makes a pointer of the result, which the race detector forbids within the heap.
		_, _, errno := unix.Syscall6(unix.SYS_MMAP, uintptr(unsafe.Add(unsafe.Pointer(first), skip)), uintptr(size),
			unix.PROT_READ|unix.PROT_WRITE, flags|unix.MAP_FIXED, uintptr(fd), 0)
		return errno == 0
	}
	// Unlike a cleanup, a finalizer runs before the heap may use the pages again.
	var restore func(*byte)
	restore = func(first *byte) {
		if !mapOver(first, -1, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS) {
			runtime.SetFinalizer(first, restore)
		}
	}
	runtime.SetFinalizer(&backing[0], restore)
	if !mapOver(&backing[0], int(file.Fd()), unix.MAP_SHARED) {
		return nil
	}
	return backing[skip : skip+size]
}
