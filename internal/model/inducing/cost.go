package inducing

import (
	"context"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// ConditionCost estimates the peak memory and the time of conditioning on so many rows through so many points.
func ConditionCost(k kernel.Size, rows, points int) gp.Cost {
	m, workers := linalg.Padded(points), int64(linalg.Workers(context.Background()))
	return gp.Cost{
		Bytes:   (3+workers)*linalg.FactorBytes(m) + workers*2*8*int64(m*chunkRows) + 2*k.PointBytes(m+int(workers)*chunkRows),
		Seconds: linalg.Seconds(float64(m) * (float64(rows)*(float64(2*m)+2*k.Work()) + float64(m*m))),
	}
}

// LikelihoodBytes returns the memory that differentiating takes beyond conditioning.
func LikelihoodBytes(k kernel.Size, points int) int64 {
	const squares = 7 // that weigh makes
	m, parameters := linalg.Padded(points), k.Features+k.Terms+1
	return 8 * int64(squares*m*m+(linalg.Workers(context.Background())+2)*(m*chunkRows+parameters*(2*m+parameters)))
}
