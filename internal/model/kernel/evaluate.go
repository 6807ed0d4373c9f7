package kernel

import (
	"slices"

	"gpserver/internal/linalg"
)

// The methods here work on one block: the rows of a panel a of Points against the first
// few rows of a panel b. Blocks are laid out as panels, with a column for each row of b.

// Emit receives a block of derivatives by one parameter or input. The block is valid only during
// the call. One index may be emitted several times, and the blocks then add up.
type Emit func(index int, block []float64)

// Scratch is working memory for one goroutine, with any kernel. The zero value is ready.
type Scratch struct{ blocks []*block }

// block is one node's view of the block under way.
type block struct {
	a, b  []float64 // a term's features
	outer []float64 // the derivative of the whole kernel by this node; nil for 1
	value []float64
	slope []float64 // kept by values for derivatives and slopes
	kept  []float64 // likewise
	spare []float64
	out   []float64
	space [5][tile]float64
}

var (
	ones  = slices.Repeat([]float64{1}, tile)
	zeros = make([]float64, lanes)
)

func (s *Scratch) block(n *node, size int) *block {
	for len(s.blocks) <= n.id {
		s.blocks = append(s.blocks, nil)
	}
	if s.blocks[n.id] == nil {
		s.blocks[n.id] = new(block)
	}
	b := s.blocks[n.id]
	b.value, b.slope, b.kept, b.spare, b.out = b.space[0][:size], b.space[1][:size], b.space[2][:size], b.space[3][:size], b.space[4][:size]
	return b
}

// weighed returns outer times values, using dst if that needs room.
func (b *block) weighed(dst, values []float64) []float64 {
	if b.outer == nil {
		return values
	}
	linalg.Mul(dst, b.outer, values)
	return dst
}

// Block sets dst, which has up to a tile's columns, to the kernel's values.
func (k *Kernel) Block(s *Scratch, dst, a, b []float64) {
	root := s.block(k.root, len(dst))
	root.value = dst
	k.forward(s, k.root, root, a, b)
}

// Panel fills dst, a tile at a time, with the kernel between the rows of a and the first rows of p.
func (k *Kernel) Panel(s *Scratch, dst, a []float64, p *Points) {
	for j := 0; j*tile < len(dst); j++ {
		k.Block(s, dst[j*tile:min((j+1)*tile, len(dst))], a, p.Panel(j))
	}
}

// Diagonal sets dst to k(x, x) for the first rows of a.
func (k *Kernel) Diagonal(s *Scratch, dst, a []float64) {
	root := s.block(k.root, len(dst)*lanes)
	k.forward(s, k.root, root, a, a)
	for l := range dst {
		dst[l] = root.value[l*lanes+l]
	}
}

// Derivatives emits the derivative of a block of count columns by the logarithm of each learned parameter.
func (k *Kernel) Derivatives(s *Scratch, count int, a, b []float64, emit Emit) {
	k.differentiate(s, count, a, b, func(t *term, own *block) {
		if t.variance.learned >= 0 {
			emit(t.variance.learned, own.weighed(own.out, own.value))
		}
		t.shape.derivatives(t, own, emit)
	})
}

// Slopes emits the derivative of a block of count columns by each number or time input of b's rows.
func (k *Kernel) Slopes(s *Scratch, count int, a, b []float64, emit Emit) {
	k.differentiate(s, count, a, b, func(t *term, own *block) { t.shape.slopes(t, own, emit) })
}

func (k *Kernel) differentiate(s *Scratch, count int, a, b []float64, visit func(*term, *block)) {
	k.forward(s, k.root, s.block(k.root, count*lanes), a, b)
	k.backward(s, k.root, nil, visit)
}

func (k *Kernel) forward(s *Scratch, n *node, own *block, a, b []float64) {
	if n.op == Single {
		t := &k.terms[n.term]
		own.a, own.b = a[t.first*lanes:], b[t.first*lanes:]
		t.shape.values(t, own)
		return
	}
	var sofar []float64
	for _, part := range n.parts {
		child := s.block(part, len(own.value))
		k.forward(s, part, child, a, b)
		switch {
		case sofar == nil:
			sofar = child.value
			continue
		case n.op == Sum:
			linalg.Combine(own.value, 1, sofar, 1, child.value)
		default:
			linalg.Mul(own.value, sofar, child.value)
		}
		sofar = own.value
	}
}

// backward visits each term with the product of everything that multiplies it.
func (k *Kernel) backward(s *Scratch, n *node, outer []float64, visit func(*term, *block)) {
	own := s.blocks[n.id]
	if own.outer = outer; n.op == Single {
		visit(&k.terms[n.term], own)
	}
	for _, part := range n.parts {
		own.outer = outer
		for _, other := range n.parts {
			if n.op == Product && other != part {
				own.outer = own.weighed(own.out, s.blocks[other.id].value)
			}
		}
		k.backward(s, part, own.outer, visit)
	}
}
