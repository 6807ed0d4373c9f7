package kernel

import "gpserver/internal/linalg"

// Size is what the cost of using a kernel depends on.
type Size struct{ Terms, Features int }

// Size returns the kernel's size.
func (k *Kernel) Size() Size { return Size{len(k.terms), k.features} }

// Size returns the most that the expression's size can be with so many inputs.
func (e Expr) Size(inputs int) (size Size) {
	for _, written := range e.Terms() {
		t := term{inputs: make([]int, inputs)}
		if written.On != nil {
			t.inputs = make([]int, len(written.On))
		}
		if shape := families[written.Kind].shape; shape != nil {
			size.Terms, size.Features = size.Terms+1, size.Features+shape.features(&t)
		}
	}
	return size
}

// Work estimates the floating-point operations in one value of the kernel.
func (s Size) Work() float64 { return float64(4*s.Features + 100*s.Terms) }

// PointBytes returns the memory that Points take for n rows.
func (s Size) PointBytes(n int) int64 { return 8 * int64(linalg.Padded(n)) * int64(s.Features) }
