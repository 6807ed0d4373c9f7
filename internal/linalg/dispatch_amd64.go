package linalg

import "golang.org/x/sys/cpu"

// supported lists the sets that this processor can run, the fastest first.
func supported() []kernels {
	var sets []kernels
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, kernels{
			"avx512", 8, 45e9, productAVX512, streamAVX512, solveAVX512, mulVecAVX512, mulVecTAVX512, laneDotsAVX512, distancesAVX512,
			gapsAVX512, squaredGapsAVX512, mismatchesAVX512,
			sqrtAVX512, combineAVX512, quadraticAVX512, divideAVX512, expAVX512, logAVX512,
		})
	}
	return append(sets, kernels{
		"avx2", 4, 25e9, productAVX2, streamAVX2, solveAVX2, mulVecAVX2, mulVecTAVX2, laneDotsAVX2, distancesAVX2,
		gapsAVX2, squaredGapsAVX2, mismatchesAVX2,
		sqrtAVX2, combineAVX2, quadraticAVX2, divideAVX2, expAVX2, logAVX2,
	})
}
