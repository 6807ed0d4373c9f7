package vecchia

import (
	"context"

	"gpserver/internal/linalg"
	"gpserver/internal/model/exact"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// The work of scalar code, in the flops that the matrix kernels would do meanwhile.
const (
	indexWork  = 60_000 // to put a row in a tree
	searchWork = 3_000  // for each coordinate, to find a neighbour
)

// localCost estimates the work of finding and factorising one neighbourhood, and the memory of doing so on every worker.
func localCost(k kernel.Size, rows, neighbors int) gp.Cost {
	m := float64(linalg.Padded(min(neighbors, rows)))
	return gp.Cost{
		Bytes:   int64(linalg.Workers(context.Background())) * (2*linalg.FactorBytes(int(m)) + 2*k.PointBytes(int(m)) + int64(rows/8)),
		Seconds: linalg.Seconds(m * (m*m/3 + m*k.Work()/2 + searchWork*float64(k.Features+2))),
	}
}

// Cost implements gp.Posterior.
func (p *Posterior) Cost(rows int, want gp.Want) gp.Cost {
	cost := localCost(p.kernel.Size(), p.data.Len(), p.neighbors)
	cost.Bytes, cost.Seconds = cost.Bytes+24*int64(rows), cost.Seconds*float64(rows)
	if !want.Covariance {
		return cost
	}
	joint := p.jointRows(rows)
	held := linalg.FactorBytes(joint) + 2*p.kernel.PointBytes(joint) + 4*int64(rows*p.neighbors)
	return cost.Plus(exact.PredictCost(p.kernel, joint, rows, want)).Plus(gp.Cost{Bytes: held, Seconds: linalg.Seconds(float64(joint*joint*joint) / 3)})
}

// RestoreCost estimates the peak memory and the time of Restore on so many rows.
func RestoreCost(k kernel.Size, rows int) gp.Cost {
	const thinned, building = 1.34, 32 // the rows of all scales for each of the first, and the bytes of a row while a tree is built
	spaces, coordinates := k.SpaceBounds()
	return gp.Cost{
		Bytes:   int64(thinned*float64(treeBytes(rows, coordinates))) + building*int64(rows*min(spaces, linalg.Workers(context.Background()))),
		Seconds: linalg.Seconds(indexWork * float64(rows*spaces)),
	}
}

// ConditionCost estimates the peak memory and the time of adding rows to a posterior until it has total.
func ConditionCost(k kernel.Size, rows, total, neighbors int) gp.Cost {
	size := groupRows(neighbors)
	groups, cost := (rows+size-1)/size, localCost(k, total, neighbors+size)
	cost.Bytes, cost.Seconds = cost.Bytes+int64(groups*(4*(neighbors+size)+128)+12*rows), cost.Seconds*float64(groups)
	if (total-rows)/settledRows == total/settledRows {
		total %= settledRows
	}
	return cost.Plus(RestoreCost(k, total))
}
