package exact

import (
	"context"

	"gpserver/internal/linalg"
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// Covariance sets dst to k(x, x). If adjust is not nil, it first gets to change the lower triangle:
// workers call it with a few consecutive panels at a time, each of which ends in its diagonal tile.
func Covariance(ctx context.Context, dst gp.Rows, k *kernel.Kernel, x gp.Rows, adjust func(first int, panels [][]float64)) error {
	const group = 4
	var points kernel.Points
	k.Place(&points, x)
	return linalg.Parallel(ctx, (points.Panels()+group-1)/group, func(_, task int) error {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		first := task * group
		panels := w.vectors(min(group, points.Panels()-first), (first+group)*tile)
		for i := range panels {
			panels[i] = panels[i][:(first+i+1)*tile]
			k.Panel(&w.Scratch, panels[i], points.Panel(first+i), &points)
		}
		if adjust != nil {
			adjust(first, panels)
		}
		for i, panel := range panels {
			top := (first + i) * lanes
			for column := range min(top+lanes, x.Len()) {
				for row := max(top, column); row < min(top+lanes, x.Len()); row++ {
					value := panel[column*lanes+row-top]
					dst.Values[row*dst.Width+column], dst.Values[column*dst.Width+row] = value, value
				}
			}
		}
		return nil
	})
}
