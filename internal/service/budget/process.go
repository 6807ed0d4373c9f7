package budget

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// baseline is the memory that Go's limit does not cover: the program itself, and SQLite's caches.
	baseline = 32 << 20
	// headroom, with a share of the whole, is left to connections and to garbage.
	headroom = 8 << 20
	// leastGarbage is how much the heap may always grow between collections.
	leastGarbage = 32 << 20
	// garbagePercent is how much a large heap may grow. Matrices hold no pointers, so collecting them often is cheap.
	garbagePercent = 20
)

// ForProcess returns the budget of a process that must stay within memory bytes, and sets Go's collector to match.
func ForProcess(memory int64) *Budget {
	limit := memory - baseline
	debug.SetMemoryLimit(limit)
	if os.Getenv("GOGC") == "" {
		paceCollector(0)
	}
	return New(limit-headroom-memory/32, func(bytes int64) {
		// The limit is soft: a large allocation would go past it first, and collect evicted factors only afterwards.
		if bytes > memory/32 && heapBytes("/memory/classes/heap/objects:bytes")+bytes > limit {
			runtime.GC()
		}
	})
}

// paceCollector sets the next collection's target, and runs again after that collection. No one GOGC suits both
// an idle server, whose few megabytes would be collected hundreds of times a second, and a fit that must not double.
func paceCollector(int) {
	const smallestHeap = 4 << 20
	live := max(smallestHeap, heapBytes("/gc/heap/live:bytes"))
	debug.SetGCPercent(int(max(garbagePercent, 100*leastGarbage/live)))
	runtime.AddCleanup(new(*int), paceCollector, 0)
}

func heapBytes(metric string) int64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
