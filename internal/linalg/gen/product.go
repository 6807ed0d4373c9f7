package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// block is the register block of the product: span vectors of lanes in each of group columns.
type block struct {
	isa
	first int // its first vector within a column
}

// blocks covers the lanes of a panel.
func (s isa) blocks() []block {
	var all []block
	for first := 0; first < s.perColumn(); first += span {
		all = append(all, block{s, first})
	}
	return all
}

func (b block) spare() reg.VecPhysical       { return b.registers[span] }
func (b block) sum(j, i int) reg.VecPhysical { return b.registers[span+1+j*span+i] }
func (b block) at(p reg.Register, j, i int) operand.Mem {
	return b.vector(p, j*b.perColumn()+b.first+i)
}

func (b block) each(do func(j, i int)) {
	for j := range b.group {
		for i := range span {
			do(j, i)
		}
	}
}

// accumulate sums the products of depth columns of the panels a and b, and returns pointers past them.
// It calls prefetch once for each column.
func (b block) accumulate(prefetch func(b block, left, right reg.Register)) (left, right reg.Register) {
	left, right = base("a"), base("b")
	b.each(func(j, i int) { zero(b.sum(j, i)) })
	repeat(integer("depth"), 1, func() {
		for i := range span {
			build.VMOVUPD(b.at(left, 0, i), b.registers[i])
		}
		prefetch(b, left, right)
		for j := range b.group {
			build.VBROADCASTSD(value(right, j), b.spare())
			for i := range span {
				build.VFMADD231PD(b.registers[i], b.spare(), b.sum(j, i))
			}
		}
		advance(columnBytes, left, right)
	})
	return left, right
}

// ahead is how many columns early a value is asked for: enough for it to come from main memory.
const ahead = 48

func (block) prefetchRight(_, right reg.Register) {
	build.PREFETCHT0(operand.Mem{Base: right, Disp: ahead * columnBytes})
}

// prefetchLeft fills only the second-level cache, which can have more lines on their way than the first.
func (b block) prefetchLeft(left, _ reg.Register) {
	const lineBytes = 64
	for at := 0; b.first == 0 && at < columnBytes; at += lineBytes {
		build.PREFETCHT1(operand.Mem{Base: left, Disp: ahead*columnBytes + at})
	}
}

func (s isa) products() {
	s.product("product", block.prefetchRight)
	s.product("stream", block.prefetchLeft)
}

func (s isa) product(name string, prefetch func(b block, left, right reg.Register)) {
	s.text(name, "func(c, a, b []float64, depth int, alpha float64)")
	c := base("c")
	for _, b := range s.blocks() {
		b.each(func(j, i int) { build.PREFETCHT0(b.at(c, j, i)) })
		b.accumulate(prefetch)
		broadcastParam("alpha", b.spare())
		b.each(func(j, i int) {
			build.VFMADD213PD(b.at(c, j, i), b.spare(), b.sum(j, i))
			build.VMOVUPD(b.sum(j, i), b.at(c, j, i))
		})
	}
	finish()
}

func (s isa) solve() {
	s.text("solve", "func(a, b []float64, depth int)")
	for _, b := range s.blocks() {
		x, diagonal := b.accumulate(block.prefetchRight)
		// The sums hold the negated right-hand sides until each is scaled by -1/diagonal.
		b.each(func(j, i int) { build.VSUBPD(b.at(x, j, i), b.sum(j, i), b.sum(j, i)) })
		for j := range b.group {
			scalar := b.spare().AsX()
			build.VMOVSD(constant(-1), scalar)
			build.VDIVSD(value(diagonal, j*lanes+j), scalar, scalar)
			build.VBROADCASTSD(scalar, b.spare())
			for i := range span {
				build.VMULPD(b.spare(), b.sum(j, i), b.sum(j, i))
				flush(b.sum(j, i))
				build.VMOVUPD(b.sum(j, i), b.at(x, j, i))
			}
			for later := j + 1; later < b.group; later++ {
				build.VBROADCASTSD(value(diagonal, j*lanes+later), b.spare())
				for i := range span {
					build.VFMADD231PD(b.sum(j, i), b.spare(), b.sum(later, i))
				}
			}
		}
	}
	finish()
}
