package budget

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const mib = 1 << 20

func newBudget() *Budget { return New(160*mib, func(int64) {}) } // one hold may take 150

func holding(t *testing.T, b *Budget, bytes int64) *Hold {
	t.Helper()
	h := b.Hold()
	if !h.TryGrow(bytes) {
		t.Fatalf("no room for %d MiB", bytes/mib)
	}
	return h
}

func cached(t *testing.T, b *Budget, bytes int64, evicted func(*Block)) *Block {
	t.Helper()
	h := holding(t, b, bytes)
	defer h.Release()
	block := h.NewBlock(evicted)
	h.Resize(block, bytes)
	return block
}

func TestTheLeastRecentlyUsedBlockGoesFirst(t *testing.T) {
	b := newBudget()
	var evicted []*Block
	note := func(block *Block) { evicted = append(evicted, block) }
	first, second := cached(t, b, 60*mib, note), cached(t, b, 60*mib, note)
	reader := b.Hold()
	reader.Pin(first)
	reader.Release()

	holding(t, b, 60*mib)
	if !slices.Equal(evicted, []*Block{second}) || reader.Pin(second) || !reader.Pin(first) {
		t.Errorf("evicted %v, want only the second block", evicted)
	}
}

func TestABlockCountsUntilItsLastReaderIsDone(t *testing.T) {
	b := newBudget()
	block := cached(t, b, 100*mib, func(*Block) { t.Error("evicted") })
	reader := b.Hold()
	reader.Pin(block)
	b.Discard(block)
	if b.Hold().TryGrow(100 * mib) {
		t.Error("the memory of a block in use was given away")
	}
	reader.Release()
	if used, cached := b.Usage(); used != 0 || cached != 0 {
		t.Errorf("%d bytes are used and %d cached", used, cached)
	}
}

func TestLargeWorkLeavesRoomForSmall(t *testing.T) {
	b := newBudget()
	if err := b.Hold().Grow(t.Context(), b.Largest()+1); !errors.Is(err, ErrTooLarge) {
		t.Errorf("growing past the largest gave %v", err)
	}
	holding(t, b, b.Largest())
	if b.Hold().TryGrow(2*mib) || !b.Hold().TryGrow(mib) {
		t.Error("only small holds may use the spare share")
	}
}

func TestHoldsDoNotWaitForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBudget()
		first, second := holding(t, b, 70*mib), holding(t, b, 70*mib)
		grown := make(chan error)
		go func() { grown <- first.Grow(t.Context(), 50*mib) }()
		synctest.Wait()
		if err := second.Grow(t.Context(), 50*mib); !errors.Is(err, ErrBusy) {
			t.Errorf("the second hold got %v", err)
		}
		second.Release()
		if err := <-grown; err != nil {
			t.Errorf("the first hold got %v", err)
		}
	})
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBudget()
		holding(t, b, 100*mib)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := b.Hold().Grow(ctx, 100*mib); !errors.Is(err, ErrBusy) || ctx.Err() == nil {
			t.Errorf("got %v", err)
		}
	})
}

// The bubble fails the test if the workers, which wait without a time-out, ever all wait at once.
func TestNoMixPassesTheBudgetOrDeadlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBudget()
		var workers sync.WaitGroup
		for seed := range uint64(8) {
			workers.Go(func() {
				random := rand.New(rand.NewPCG(seed, 0))
				block := cached(t, b, 1, func(*Block) {})
				for range 300 {
					h := b.Hold()
					h.Pin(block)
					for range 3 {
						if bytes := random.Int64N(45 * mib); h.Grow(t.Context(), bytes) == nil && random.IntN(4) == 0 {
							block = h.NewBlock(func(*Block) {})
							h.Resize(block, bytes)
						}
						if used, _ := b.Usage(); used > b.Total() {
							t.Errorf("%d bytes are used", used)
						}
						time.Sleep(time.Duration(random.IntN(5)))
					}
					h.Release()
				}
			})
		}
		workers.Wait()
		if used, cached := b.Usage(); used != cached {
			t.Errorf("%d bytes have leaked", used-cached)
		}
	})
}
