package study

import (
	"hash/maphash"
	"sync/atomic"

	"gpserver/internal/model/gp"
)

// lesson is what learning finds.
type lesson struct {
	key  uint64 // of what it was learned from
	warp warp
	x    []float64 // the logarithms of the hyperparameters
}

// Memo remembers recent lessons, so that an ask need not learn again what the tell before it did. It changes no
// result, holds under 1 MiB, and is safe for concurrent use. The zero value is ready, and nil remembers nothing.
type Memo struct{ slots [512]atomic.Pointer[lesson] }

var memoSeed = maphash.MakeSeed()

// recall returns the lesson of some data and warps, and calls learn if it has none.
func (m *Memo) recall(data gp.Data, candidates []warp, learn func() (lesson, error)) (lesson, error) {
	if m == nil {
		return learn()
	}
	var hash maphash.Hash
	hash.SetSeed(memoSeed)
	for _, input := range data.Inputs {
		maphash.WriteComparable(&hash, input.Type)
	}
	for _, w := range candidates {
		maphash.WriteComparable(&hash, w)
	}
	for _, values := range [][]float64{data.X.Values, data.Y} {
		for _, value := range values {
			maphash.WriteComparable(&hash, value)
		}
	}
	key := hash.Sum64()
	slot := &m.slots[key%uint64(len(m.slots))]
	if known := slot.Load(); known != nil && known.key == key {
		return *known, nil
	}
	learned, err := learn()
	if learned.key = key; err == nil {
		slot.Store(&learned)
	}
	return learned, err
}
