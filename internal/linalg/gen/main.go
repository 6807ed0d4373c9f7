// Command gen writes linalg's micro-kernels for AVX2 and AVX-512 from one description.
// The Go twins in linalg define what each of them computes.
package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 24
	valueBytes  = 8
	columnBytes = lanes * valueBytes
	// span is how many vectors a kernel works on at once: enough to hide the latency of one.
	span = 3
)

// isa is what differs between the instruction sets.
type isa struct {
	name      string
	width     int // values in a vector
	group     int // columns that the product holds in registers
	registers []reg.VecPhysical
}

func main() {
	build.ConstraintExpr("amd64")
	for _, set := range []isa{
		{name: "AVX2", width: 4, group: 4, registers: vectors(reg.S256, 16)},
		{name: "AVX512", width: 8, group: 8, registers: vectors(reg.S512, 32)},
	} {
		set.products()
		set.solve()
		set.mulVec()
		set.mulVecT()
		set.laneDots()
		set.distances()
		set.differences()
		set.arithmetic()
		set.exp()
		set.log()
	}
	build.Generate()
}

func vectors(spec reg.Spec, count int) []reg.VecPhysical {
	all := make([]reg.VecPhysical, count)
	for i := range all {
		all[i] = reg.Vector.Lookup(reg.Index(i), spec).(reg.VecPhysical)
	}
	return all
}

func (s isa) text(name, signature string) {
	build.TEXT(name+s.name, build.NOSPLIT, signature)
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

// perColumn is the number of vectors in one column of a panel.
func (s isa) perColumn() int { return lanes / s.width }

// vector addresses the i-th vector from a pointer.
func (s isa) vector(pointer reg.Register, i int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: i * s.width * valueBytes}
}

func value(pointer reg.Register, i int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: i * valueBytes}
}

func base(slice string) reg.Register {
	return build.Load(build.Param(slice).Base(), build.GP64())
}

func length(slice string) reg.Register {
	return build.Load(build.Param(slice).Len(), build.GP64())
}

func integer(name string) reg.Register {
	return build.Load(build.Param(name), build.GP64())
}

func broadcastParam(name string, to reg.VecPhysical) {
	param, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	build.VBROADCASTSD(param.Addr, to)
}

func clone(from reg.Register) reg.Register {
	to := build.GP64()
	build.MOVQ(from, to)
	return to
}

func advance(bytes int, pointers ...reg.Register) {
	for _, pointer := range pointers {
		build.ADDQ(operand.U32(bytes), pointer)
	}
}

func zero(vectors ...reg.VecPhysical) {
	for _, v := range vectors {
		build.VXORPD(v, v, v)
	}
}

var labels int

// repeat emits a loop that runs body while count, which it lowers by step each time, is positive.
func repeat(count reg.Register, step int, body func()) {
	labels++
	loop, done := fmt.Sprint("loop", labels), fmt.Sprint("done", labels)
	build.TESTQ(count, count)
	build.JLE(operand.LabelRef(done))
	build.Label(loop)
	body()
	build.SUBQ(operand.U8(step), count)
	build.JG(operand.LabelRef(loop))
	build.Label(done)
}

var constants = map[uint64]operand.Mem{}

// bits addresses a vector that holds the same bit pattern in every lane.
func bits(pattern uint64) operand.Mem {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = build.GLOBL(fmt.Sprintf("c%016x", pattern), build.RODATA|build.NOPTR)
		for lane := range 8 {
			build.DATA(lane*valueBytes, operand.U64(pattern))
		}
	}
	return constants[pattern]
}

func constant(x float64) operand.Mem { return bits(math.Float64bits(x)) }

// flush rounds values far below linalg's tiny to zero.
func flush(v reg.VecPhysical) {
	const tiny = 1e-130
	build.VADDPD(constant(tiny), v, v)
	build.VSUBPD(constant(tiny), v, v)
}
