package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"gpserver/internal/model/gp"
)

var testInputs = []gp.Input{
	{Name: "a", Type: gp.Number},
	{Name: "shop", Type: gp.Category, Levels: []string{"p", "q", "r"}},
	{Name: "the day", Type: gp.Time},
}

func testRows(n int, seed uint64) gp.Rows {
	rng, x := rand.New(rand.NewPCG(seed, 0)), gp.NewRows(n, 3)
	for i := range n {
		copy(x.Row(i), []float64{rng.NormFloat64(), float64(rng.IntN(3)), 100 + 3*rng.Float64()})
	}
	return x
}

func bind(t *testing.T, text string, x gp.Rows) *Kernel {
	t.Helper()
	e, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	k, err := Bind(e, testInputs, x)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func panelOf(k *Kernel, x gp.Rows) []float64 {
	var p Points
	k.Place(&p, x)
	return p.Panel(0)
}

func blockOf(k *Kernel, a, b gp.Rows) []float64 {
	values := make([]float64, b.Len()*lanes)
	k.Block(new(Scratch), values, panelOf(k, a), panelOf(k, b))
	return values
}

// collect adds up what is emitted for each of count indices.
func collect(count, size int, run func(Emit)) gp.Rows {
	sums := gp.NewRows(count, size)
	run(func(index int, block []float64) {
		for i, v := range block {
			sums.Row(index)[i] += v
		}
	})
	return sums
}

func requireDifference(t *testing.T, what any, got []float64, at func(step float64) []float64) {
	t.Helper()
	const step = 1e-6
	up, down := at(step), at(-step)
	for i := range got {
		if want := (up[i] - down[i]) / (2 * step); !(math.Abs(got[i]-want) < 1e-5*(1+math.Abs(want))) {
			t.Fatalf("derivative by %v: %v, but the finite difference is %v", what, got[i], want)
		}
	}
}

func TestEveryKernelPassesTheSuite(t *testing.T) {
	suite := []string{
		"rbf(isotropic)", "periodic(isotropic)", `wiener(on=a, origin=0)`, `rq(on=[shop, a], lengthscale=[2, ~1])`,
		`(rbf + linear) * periodic(on="the day") * matern32(on=shop) + rq * (constant + wiener(on=a) * matern12)`,
	}
	for kind, family := range families {
		if kind != white && family.reads != oneOrderedInput {
			suite = append(suite, kind)
		}
	}
	a, b := testRows(lanes, 1), testRows(7, 2)
	for _, text := range suite {
		t.Run(text, func(t *testing.T) {
			k := bind(t, text, a)
			values := k.Values()
			for i := range values {
				values[i] = 1.3 + 0.5*math.Sin(float64(i))
			}
			k = k.With(values)
			checkCovariance(t, k, a)
			checkDerivatives(t, k, a, b)
			if !slices.Equal(blockOf(bind(t, k.String(), a), a, b), blockOf(k, a, b)) {
				t.Errorf("%s is another kernel than the one that it was printed from", k)
			}
		})
	}
}

func checkCovariance(t *testing.T, k *Kernel, x gp.Rows) {
	full := mat.NewDense(lanes, lanes, blockOf(k, x, x))
	if !mat.EqualApprox(full, full.T(), 1e-13) {
		t.Error("not symmetric")
	}
	var eigen mat.EigenSym
	if eigen.Factorize(mat.NewSymDense(lanes, full.RawMatrix().Data), false); eigen.Values(nil)[0] < -1e-11 {
		t.Errorf("not positive semi-definite: eigenvalue %v", eigen.Values(nil)[0])
	}
	diagonal := make([]float64, 5)
	k.Diagonal(new(Scratch), diagonal, panelOf(k, x))
	for i, got := range diagonal {
		if got != full.At(i, i) {
			t.Errorf("diagonal %d is %v, and %v in the full matrix", i, got, full.At(i, i))
		}
	}
}

func checkDerivatives(t *testing.T, k *Kernel, a, b gp.Rows) {
	left, right, size := panelOf(k, a), panelOf(k, b), b.Len()*lanes
	derivatives := collect(len(k.Learned()), size, func(emit Emit) { k.Derivatives(new(Scratch), b.Len(), left, right, emit) })
	for i, p := range k.Learned() {
		moved := func(step float64) *Kernel {
			values := k.Values()
			values[i] *= math.Exp(step)
			return k.With(values)
		}
		requireDifference(t, p, derivatives.Row(i), func(step float64) []float64 { return blockOf(moved(step), a, b) })
		requireDifference(t, p, k.Shares()[i:i+1], func(step float64) []float64 { return []float64{math.Log(moved(step).Level())} })
	}
	slopes := collect(a.Width, size, func(emit Emit) { k.Slopes(new(Scratch), b.Len(), left, right, emit) })
	for _, input := range []int{0, 2} {
		requireDifference(t, testInputs[input], slopes.Row(input), func(step float64) []float64 {
			moved := gp.Rows{Width: b.Width, Values: slices.Clone(b.Values)}
			for i := range moved.Len() {
				moved.Row(i)[input] += step
			}
			return blockOf(k, a, moved)
		})
	}
}

func TestValuesFollowTheFormulas(t *testing.T) {
	x := gp.Rows{Width: 3, Values: []float64{1, 0, 1.7e9, 4, 2, 1.7e9 + 1}}
	r := math.Sqrt(9.0/4 + 1.0/9 + 1.0/25)
	sin2 := func(turns float64) float64 { return math.Pow(math.Sin(math.Pi*turns), 2) }
	for text, want := range map[string]float64{
		"rbf(variance=2, lengthscale=[2, 3, 5])":         2 * math.Exp(-r*r/2),
		"matern12(lengthscale=[2, 3, 5])":                math.Exp(-r),
		"matern32(lengthscale=[2, 3, 5])":                (1 + math.Sqrt(3)*r) * math.Exp(-math.Sqrt(3)*r),
		"matern52(lengthscale=[2, 3, 5])":                (1 + math.Sqrt(5)*r + 5*r*r/3) * math.Exp(-math.Sqrt(5)*r),
		"rq(lengthscale=[2, 3, 5], alpha=0.7)":           math.Pow(1+r*r/1.4, -0.7),
		"periodic(period=[5, 1w], lengthscale=[2, 3])":   math.Exp(-2 * (sin2(3.0/5)/4 + sin2(1.0/7)/9)),
		"linear(variance=3) + constant(variance=0.5)":    3*(-1.5*1.5-0.5*0.5) + 0.5,
		"wiener(on=A, origin=-1) * constant(variance=4)": 2 * 4,
		"wiener(on=a, origin=2)":                         0,
		"wiener(on=a, origin=7)":                         3,
	} {
		if got := blockOf(bind(t, text, x), x, x)[1]; math.Abs(got-want) > 1e-14 {
			t.Errorf("%s: %v, want %v", text, got, want)
		}
	}
}

func TestAProductLearnsNoSpareVariance(t *testing.T) {
	for text, want := range map[string][]int{
		"rbf * periodic * linear":                   {0},
		"rbf * periodic(variance~2)":                {1},
		"rbf(variance=2) * periodic":                {1},
		"(rbf + linear) * periodic":                 {0, 1},
		"periodic * (linear + rbf * rq) + constant": {0, 2, 4},
	} {
		k := bind(t, text, testRows(9, 1))
		var got []int
		for _, p := range k.Learned() {
			if p.Role == Variance {
				got = append(got, p.Term)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s learns the variances of terms %v, want %v", text, got, want)
		}
		k = k.Balanced(5)
		values := k.Values()
		for _, i := range k.Scalers() {
			values[i] *= 3
		}
		if level := k.With(values).Level(); math.Abs(level-15) > 1e-12 {
			t.Errorf("%s, balanced to 5 and scaled by 3, has the level %v", text, level)
		}
	}
}
