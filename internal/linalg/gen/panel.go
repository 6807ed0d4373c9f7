package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// column returns registers for one column of a panel. The first three stay free for scratch.
func (s isa) column() []reg.VecPhysical { return s.registers[3 : 3+s.perColumn()] }

func (s isa) load(from reg.Register, to []reg.VecPhysical) {
	for i, v := range to {
		build.VMOVUPD(s.vector(from, i), v)
	}
}

func (s isa) store(from []reg.VecPhysical, to reg.Register) {
	for i, v := range from {
		build.VMOVUPD(v, s.vector(to, i))
	}
}

func (s isa) mulVec() {
	s.text("mulVec", "func(y, a, x []float64, stride int, alpha float64)")
	y, a, x, stride := base("y"), base("a"), base("x"), integer("stride")
	sums, factor := s.column(), s.registers[0]
	zero(sums...)
	repeat(length("a"), lanes, func() {
		build.VBROADCASTSD(value(x, 0), factor)
		for i, sum := range sums {
			build.VFMADD231PD(s.vector(a, i), factor, sum)
		}
		advance(columnBytes, a)
		build.LEAQ(operand.Mem{Base: x, Index: stride, Scale: valueBytes}, x)
	})
	broadcastParam("alpha", factor)
	for i, sum := range sums {
		build.VFMADD213PD(s.vector(y, i), factor, sum)
	}
	s.store(sums, y)
	finish()
}

func (s isa) mulVecT() {
	s.text("mulVecT", "func(y, a, x []float64, alpha float64)")
	y, a, x := base("y"), base("a"), base("x")
	weights, sum, high := s.column(), s.registers[0], s.registers[1]
	broadcastParam("alpha", sum)
	for i, weight := range weights {
		build.VMULPD(s.vector(x, i), sum, weight)
	}
	repeat(length("a"), lanes, func() {
		build.VMULPD(s.vector(a, 0), weights[0], sum)
		for i := 1; i < len(weights); i++ {
			build.VFMADD231PD(s.vector(a, i), weights[i], sum)
		}
		if s.width == 8 {
			build.VEXTRACTF64X4(operand.U8(1), sum, high.AsY())
			build.VADDPD(high.AsY(), sum.AsY(), sum.AsY())
		}
		build.VEXTRACTF128(operand.U8(1), sum.AsY(), high.AsX())
		build.VADDPD(high.AsX(), sum.AsX(), sum.AsX())
		build.VUNPCKHPD(sum.AsX(), sum.AsX(), high.AsX())
		build.VADDSD(high.AsX(), sum.AsX(), sum.AsX())
		build.VADDSD(value(y, 0), sum.AsX(), sum.AsX())
		build.VMOVSD(sum.AsX(), value(y, 0))
		advance(columnBytes, a)
		advance(valueBytes, y)
	})
	finish()
}

func (s isa) laneDots() {
	s.text("laneDots", "func(y, a, b []float64)")
	y, a, b := base("y"), base("a"), base("b")
	sums, left := s.column(), s.registers[0]
	s.load(y, sums)
	repeat(length("a"), lanes, func() {
		for i, sum := range sums {
			build.VMOVUPD(s.vector(a, i), left)
			build.VFMADD231PD(s.vector(b, i), left, sum)
		}
		advance(columnBytes, a, b)
	})
	s.store(sums, y)
	finish()
}

func (s isa) distances() {
	s.text("distances", "func(dst, a, b []float64)")
	dst, a, b, size := base("dst"), base("a"), base("b"), length("a")
	sums, point, gap := s.column(), s.registers[0], s.registers[1]
	repeat(length("dst"), lanes, func() {
		zero(sums...)
		left, right := clone(a), clone(b)
		repeat(clone(size), lanes, func() {
			build.VBROADCASTSD(value(right, 0), point)
			for i, sum := range sums {
				build.VSUBPD(s.vector(left, i), point, gap)
				build.VFMADD231PD(gap, gap, sum)
			}
			advance(columnBytes, left, right)
		})
		s.store(sums, dst)
		advance(columnBytes, dst)
		advance(valueBytes, b)
	})
	finish()
}

// differences emits the kernels that weigh a function of the gap between two points' values of one feature.
func (s isa) differences() {
	square := func(gap reg.VecPhysical) { build.VMULPD(gap, gap, gap) }
	s.weigh("gaps", func(reg.VecPhysical) {})
	s.weigh("squaredGaps", square)
	s.weigh("mismatches", func(gap reg.VecPhysical) {
		square(gap)
		build.VMINPD(constant(1), gap, gap)
	})
}

func (s isa) weigh(name string, shape func(gap reg.VecPhysical)) {
	s.text(name, "func(dst, weights, a, b []float64)")
	dst, weights, b := base("dst"), base("weights"), base("b")
	points, point, gap := s.column(), s.registers[0], s.registers[1]
	s.load(base("a"), points)
	repeat(length("dst"), lanes, func() {
		build.VBROADCASTSD(value(b, 0), point)
		for i, left := range points {
			build.VSUBPD(point, left, gap)
			shape(gap)
			build.VMULPD(s.vector(weights, i), gap, gap)
			build.VMOVUPD(gap, s.vector(dst, i))
		}
		advance(columnBytes, dst, weights)
		advance(valueBytes, b)
	})
	finish()
}
