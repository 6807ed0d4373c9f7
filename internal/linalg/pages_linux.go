package linalg

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks the system to back the whole huge pages within values as such. A solve
// reads a factor from end to end, and on small pages it spends much of its time on address translation.
func preferHugePages(values []float64) {
	const huge = 2 << 20
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(bytes))) % huge)
	if whole := (len(bytes) - skip) / huge * huge; whole > 0 {
		_ = unix.Madvise(bytes[skip:skip+whole], unix.MADV_HUGEPAGE) // it is only advice
	}
}
