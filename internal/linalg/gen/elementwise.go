package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// slot is one vector's worth of an elementwise kernel. x starts as a's values and ends as the result.
type slot struct {
	x, t, u, v reg.VecPhysical
	b          operand.Mem
}

// step emits a few instructions for one slot. The slots take turns step by step, so that their chains overlap.
type step func(slot)

func (s isa) coefficient(i int) reg.VecPhysical { return s.registers[i] }

func (s isa) elementwise(name string, steps ...step) {
	s.text(name, "func(dst, a, b []float64, c0, c1, c2 float64)")
	dst, a, b := base("dst"), base("a"), base("b")
	for i, name := range []string{"c0", "c1", "c2"} {
		broadcastParam(name, s.coefficient(i))
	}
	repeat(length("dst"), span*s.width, func() {
		slots := make([]slot, span)
		for i := range slots {
			r := s.registers[3+4*i:]
			slots[i] = slot{r[0], r[1], r[2], r[3], s.vector(b, i)}
			build.VMOVUPD(s.vector(a, i), slots[i].x)
		}
		for _, emit := range steps {
			for _, slot := range slots {
				emit(slot)
			}
		}
		for i, slot := range slots {
			build.VMOVUPD(slot.x, s.vector(dst, i))
		}
		advance(span*s.width*valueBytes, dst, a, b)
	})
	finish()
}

func (s isa) arithmetic() {
	c0, c1, c2 := s.coefficient(0), s.coefficient(1), s.coefficient(2)
	s.elementwise("sqrt", func(r slot) { build.VSQRTPD(r.x, r.x) })
	s.elementwise("combine", func(r slot) {
		build.VFMADD213PD(c0, c1, r.x)
		build.VFMADD231PD(r.b, c2, r.x)
	})
	s.elementwise("quadratic", func(r slot) {
		build.VMOVAPD(c1, r.t)
		build.VFMADD231PD(r.x, c2, r.t)
		build.VFMADD213PD(c0, r.t, r.x)
		build.VMULPD(r.b, r.x, r.x)
	})
	s.elementwise("divide", func(r slot) {
		build.VMAXPD(r.b, c0, r.t)
		build.VDIVPD(r.t, r.x, r.x)
	})
}

// horner leaves in u the polynomial in x whose coefficients are given from the highest power down.
func horner(degree int, coefficient func(power int) float64) []step {
	steps := []step{func(r slot) { build.VMOVUPD(constant(coefficient(degree)), r.u) }}
	for power := degree - 1; power >= 0; power-- {
		steps = append(steps, func(r slot) { build.VFMADD213PD(constant(coefficient(power)), r.x, r.u) })
	}
	return steps
}

// Adding shifter to a small number rounds it to an integer, which then stands in the low bits.
const shifter = 3 << 51

// exp splits x into k·log 2 + r, sums the series of exp(r), and adds k to the exponent.
func (s isa) exp() {
	const (
		ln2High = 6.93147180369123816490e-01
		ln2Low  = math.Ln2 - ln2High
	)
	steps := []step{func(r slot) {
		build.VMULPD(s.coefficient(1), r.x, r.x)
		build.VMAXPD(constant(-400), r.x, r.x)
		build.VMOVUPD(constant(shifter), r.t)
		build.VFMADD231PD(constant(math.Log2E), r.x, r.t)
	}, func(r slot) {
		build.VSUBPD(constant(shifter), r.t, r.v)
		build.VFNMADD231PD(constant(ln2High), r.v, r.x)
		build.VFNMADD231PD(constant(ln2Low), r.v, r.x)
	}}
	steps = append(steps, horner(12, func(power int) float64 { return 1 / math.Gamma(float64(power+1)) })...)
	s.elementwise("exp", append(steps, func(r slot) {
		build.VPSLLQ(operand.U8(52), r.t, r.t)
		build.VPADDQ(r.t, r.u, r.x)
		flush(r.x)
		build.VMULPD(s.coefficient(0), r.x, r.x)
	})...)
}

// log splits x ≥ 1 into 2^k·m with m near 1, and sums the series of log m = 2·atanh((m-1)/(m+1)).
func (s isa) log() {
	steps := []step{func(r slot) {
		build.VPSUBQ(constant(math.Sqrt2/2), r.x, r.t)
		build.VPSRLQ(operand.U8(52), r.t, r.t)
		build.VPSLLQ(operand.U8(52), r.t, r.u)
		build.VPSUBQ(r.u, r.x, r.x)
		build.VPADDQ(constant(shifter), r.t, r.t)
		build.VSUBPD(constant(shifter), r.t, r.t)
	}, func(r slot) {
		build.VADDPD(constant(1), r.x, r.u)
		build.VSUBPD(constant(1), r.x, r.v)
		build.VDIVPD(r.u, r.v, r.v)
		build.VMULPD(r.v, r.v, r.x)
	}}
	steps = append(steps, horner(10, func(power int) float64 { return 2 / float64(2*power+1) })...)
	s.elementwise("log", append(steps, func(r slot) {
		build.VMULPD(r.u, r.v, r.x)
		build.VFMADD231PD(constant(math.Ln2), r.t, r.x)
	})...)
}
