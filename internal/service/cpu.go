package service

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// cores is how many goroutines one computation keeps busy.
var cores = runtime.GOMAXPROCS(0)

// heavySeconds is the time from which work takes a slot and makes way for light requests.
const heavySeconds = 0.02

// slots limits how many computations run at once. Waiters are served in order.
type slots chan struct{}

// take reports false if ctx ends before a slot is free.
func (s slots) take(ctx context.Context) bool {
	select {
	case s <- struct{}{}:
		return true
	default:
	}
	select {
	case s <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s slots) free() { <-s }

// heavy counts the long computations in the process, whose scheduler they share.
var heavy struct {
	sync.Mutex
	count int
}

// makeWay keeps requests quick once a computation has proved to be long. While every P is busy, Go polls the
// network only every 10 ms. With spare Ps it polls at once, and the operating system runs the thread that wakes.
func makeWay() (done func()) {
	timer := time.AfterFunc(heavySeconds*1000*time.Millisecond, func() { countHeavy(1) })
	return func() {
		if !timer.Stop() {
			countHeavy(-1)
		}
	}
}

func countHeavy(change int) {
	const most = 6
	heavy.Lock()
	defer heavy.Unlock()
	heavy.count += change
	runtime.GOMAXPROCS(cores * (1 + min(max(heavy.count, 0), most)))
}
