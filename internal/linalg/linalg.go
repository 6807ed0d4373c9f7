// Package linalg is dense linear algebra on SIMD micro-kernels.
//
// Every matrix is held as panels. A panel is Lanes consecutive rows, stored column by column:
// row l of column k is panel[k*Lanes+l]. That is the order in which the product kernel reads both
// of its operands, so nothing is ever packed or copied. A tile is Lanes columns of a panel.
// Vectors that meet a matrix are padded with zeros to a multiple of Lanes.
//
// Sums are taken in an order that depends on the sizes alone, never on the number of threads.
package linalg

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg linalg

const (
	// Lanes is the number of rows in a panel.
	Lanes = 24
	// Tile is the number of values in a square block of a panel.
	Tile = Lanes * Lanes

	// tiny sets the size below which solves and exponentials round to zero. Products of what is
	// left are never subnormal, which would make some processors a hundred times slower.
	tiny = 1e-130
)

// Panels returns the number of panels that hold n rows.
func Panels(n int) int { return (n + Lanes - 1) / Lanes }

// Padded returns n rounded up to whole panels.
func Padded(n int) int { return Panels(n) * Lanes }

// NewPanels returns a matrix of zeros with the given numbers of panels and columns.
func NewPanels(count, columns int) [][]float64 {
	size := columns * Lanes
	values, panels := make([]float64, count*size), make([][]float64, count)
	for i := range panels {
		panels[i] = values[i*size : (i+1)*size : (i+1)*size]
	}
	return panels
}

// Resize returns a slice of n values, which are whatever the buffer held if it was large enough.
func Resize[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, n)
	}
	return buffer[:n]
}
