package study

import (
	"cmp"
	"slices"
)

// top returns the indices of up to count values that are largest when multiplied by sign, best first.
// Of equal values the earlier wins, and NaN comes last.
func top(values []float64, sign float64, count int) []int {
	order := func(a, b int) int { return cmp.Or(cmp.Compare(sign*values[b], sign*values[a]), cmp.Compare(a, b)) }
	kept := make([]int, 0, min(count, len(values))+1)
	for i := range values {
		if len(kept) < count || order(i, kept[count-1]) < 0 {
			place, _ := slices.BinarySearchFunc(kept, i, order)
			kept = slices.Insert(kept, place, i)
			kept = kept[:min(len(kept), count)]
		}
	}
	return kept
}
