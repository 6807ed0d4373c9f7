package model

import (
	"fmt"
	"hash/maphash"
	"slices"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/learn"
)

// firstAlike returns, for each row, the first row with the same values of the given inputs, or of all if that is nil.
func firstAlike(x gp.Rows, inputs []int) []int {
	if inputs == nil {
		inputs = indices(x.Width)
	}
	seed, first, seen := maphash.MakeSeed(), make([]int, x.Len()), make(map[uint64]int32, x.Len())
	for i := range first {
		row, key := x.Row(i), uint64(0)
		for _, input := range inputs {
			key = key*0x9e3779b97f4a7c15 + maphash.Comparable(seed, row[input])
		}
		for first[i] = i; ; key++ {
			other, taken := seen[key]
			if !taken {
				seen[key] = int32(i)
				break
			}
			if !slices.ContainsFunc(inputs, func(input int) bool { return x.Row(int(other))[input] != row[input] }) {
				first[i] = int(other)
				break
			}
		}
	}
	return first
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// contradiction finds two noise-free rows that the kernel, if there is one yet, cannot tell apart, but whose y differ.
// The request's own rows begin at the given one.
func contradiction(data gp.Data, k *kernel.Kernel, from int) error {
	var inputs []int
	if k != nil {
		inputs = k.Reads()
	}
	exactRow := map[int]int{}
	for i, group := range firstAlike(data.X, inputs) {
		if data.Noise != nil && data.Noise[i] > 0 {
			continue
		}
		if other, seen := exactRow[group]; !seen {
			exactRow[group] = i
		} else if !learn.IsConstant([]float64{data.Y[i], data.Y[other]}) {
			return invalid(fmt.Sprint("/y/", i-from), "contradictory_rows",
				"rows %d and %d (from 0) have the same inputs but y = %g and %g, which zero noise cannot explain; let noise_variance be learned, or drop one",
				other, i, data.Y[other], data.Y[i])
		}
	}
	return nil
}

// withoutCopies drops rows that only repeat an earlier one, since they would prove the noise to be zero.
// Replicates of a rounded y often agree too. They are told apart by the many replicates beside them that
// do not, and then every row is kept.
func withoutCopies(data gp.Data) gp.Data {
	const leastCopied = 0.8 // of the repeated inputs
	groups, agree := firstAlike(data.X, nil), map[int]bool{}
	for i, first := range groups {
		if sofar, seen := agree[first]; i != first {
			agree[first] = (sofar || !seen) && data.Y[i] == data.Y[first]
		}
	}
	copied := 0
	for _, agreed := range agree {
		if agreed {
			copied++
		}
	}
	if copied == 0 || float64(copied) < leastCopied*float64(len(agree)) {
		return data
	}
	return data.Pick(slices.DeleteFunc(indices(data.Len()), func(i int) bool { return groups[i] != i && agree[groups[i]] }))
}
