package linalg

// depthBlock is how many columns one call of the product kernel sums. The part of the second
// operand that it reads then stays in the first-level cache while the panels of the first go by.
const depthBlock = 10 * Lanes

// groupOf returns how many of so many panels to work on together: enough to reuse what they
// read, few enough to stay in the second-level cache and to give every thread its share.
func groupOf(panels int) int { return min(max(panels/16, 1), MaxGroup) }

// MaxGroup is the most panels that are worth passing to MulPanels or SolvePanels at once.
const MaxGroup = 8

// MulTile adds α·a·bᵀ to the tile c, for panels a and b with the same number of columns.
func MulTile(c, a, b []float64, alpha float64) {
	wholeColumns(a)
	c, b = c[:Tile], b[:len(a)]
	for from := 0; from < len(a); from += depthBlock * Lanes {
		depth := min(depthBlock, (len(a)-from)/Lanes)
		for j := 0; j < Lanes; j += active.group {
			active.product(c[j*Lanes:], a[from:], b[from+j:], depth, alpha)
		}
	}
}

// strip is the part of a panel from some column on. The columns before it are zero.
type strip struct {
	from   int
	values []float64
}

func (s strip) at(column int) []float64 { return s.values[(column-s.from)*Lanes:] }

func strips(panels [][]float64, columns int) []strip {
	all := make([]strip, len(panels))
	for i, panel := range panels {
		all[i].values = panel[:columns*Lanes]
	}
	return all
}

// MulPanels adds α·A·Bᵀ to C: tile j of c[i] gains α·a[i]·b[j]ᵀ. A panel of c that is too short
// for a tile goes without it, which gives triangular results. It runs on the caller's thread.
func MulPanels(c, a, b [][]float64, alpha float64) {
	if len(a) == 0 {
		return
	}
	columns := len(a[0]) / Lanes
	mulStrips(c, strips(a, columns), strips(b, columns), columns, alpha)
}

func mulStrips(c [][]float64, a, b []strip, columns int, alpha float64) {
	for start := a[0].from; start < columns; start += depthBlock {
		end := min(start+depthBlock, columns)
		for j, right := range b {
			for offset := 0; offset < Lanes; offset += active.group {
				for i, left := range a {
					if from := max(start, left.from, right.from); from < end && (j+1)*Tile <= len(c[i]) {
						active.product(c[i][j*Tile+offset*Lanes:], left.at(from), right.at(from)[offset:], end-from, alpha)
					}
				}
			}
		}
	}
}

// MulVec adds α·a·x to the Lanes values of y, for a panel a.
func MulVec(y, a, x []float64, alpha float64) {
	wholeColumns(a)
	active.mulVec(y[:Lanes], a, x[:len(a)/Lanes], 1, alpha)
}

// MulVecT adds α·aᵀ·x to y, for a panel a and Lanes values x.
func MulVecT(y, a, x []float64, alpha float64) {
	wholeColumns(a)
	active.mulVecT(y[:len(a)/Lanes], a, x[:Lanes], alpha)
}

// LaneDots adds to each of the Lanes values of y the dot product of that row of the panels a and b.
func LaneDots(y, a, b []float64) {
	wholeColumns(a)
	active.laneDots(y[:Lanes], a, b[:len(a)])
}
