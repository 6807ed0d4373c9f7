package main

import (
	"fmt"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

const leastMemory = 64 << 20

// memory returns the bytes that the process may use.
func (s *settings) memory() (int64, error) {
	if s.Memory != "" {
		bytes, err := humanize.ParseBytes(s.Memory)
		if err != nil || bytes < leastMemory || bytes > math.MaxInt64 {
			return 0, fmt.Errorf("--memory must be a size of at least %s, such as 4GiB, not %q", humanize.IBytes(leastMemory), s.Memory)
		}
		return int64(bytes), nil
	}
	bytes, err := memlimit.FromSystem()
	if err != nil {
		return 0, fmt.Errorf("cannot find the machine's memory, so set --memory: %w", err)
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		bytes = min(bytes, limit)
	}
	return max(leastMemory, int64(bytes/4*3)), nil
}
