package large

import (
	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/inducing"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/vecchia"
)

// SettleCost estimates the peak memory and the time of settling on a method and conditioning by it.
func SettleCost(k kernel.Size, rows, inputs int, given Method) (cost gp.Cost) {
	points, neighbors := sizes(rows, given)
	add := func(trial gp.Cost) {
		cost.Bytes, cost.Seconds = max(cost.Bytes, trial.Bytes), cost.Seconds+trial.Seconds
	}
	for _, size := range points {
		add(inducing.ConditionCost(k, rows, min(size, rows)))
	}
	for _, size := range neighbors {
		add(vecchia.ConditionCost(k, rows, rows, size))
	}
	cost.Bytes += 8 * int64(rows) * int64(inputs+6) // the rows that are not held out, and lists of rows
	return cost
}

// LearnCost estimates the memory that Learn takes beyond what SettleCost allows for, and its time.
func LearnCost(k kernel.Size, rows, inputs int, given Method) gp.Cost {
	const work = 4e11 // of a usual kernel
	rows = min(rows, learningRows)
	parameters, perGroup := int64(k.Features+k.Terms+1), quick.neighbors/3
	cost := gp.Cost{
		Bytes:   2*8*int64(rows*(inputs+2)) + 8*parameters*parameters*int64(min(rows, 8*thorough.perLevel)/perGroup+1),
		Seconds: linalg.Seconds(work * min(float64(rows)/float64(thorough.perLevel), 1) * max(k.Work()/usualWork, 1)),
	}
	if points, _ := sizes(rows, given); points != nil {
		cost.Bytes += inducing.LikelihoodBytes(k, min(points[0], rows))
	}
	return cost
}
