package linalg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// onEachSet runs a test with each instruction set active, and skips those that the processor lacks.
func onEachSet(t *testing.T, test func(t *testing.T)) {
	sets := append(supported(), portable)
	for _, name := range []string{"avx512", "avx2", "portable"} {
		t.Run(name, func(t *testing.T) {
			i := slices.IndexFunc(sets, func(set kernels) bool { return set.name == name })
			if i < 0 {
				fmt.Printf("%s: skipped, this processor lacks %s\n", t.Name(), name)
				t.SkipNow()
			}
			defer func(before kernels) { active = before }(active)
			active = sets[i]
			test(t)
		})
	}
}

var awkwardSizes = []int{1, 2, Lanes - 1, Lanes, Lanes + 1, 97, depthBlock - 1, depthBlock, depthBlock + 1, 32*Lanes + 5}

func random(rows, columns int) *mat.Dense {
	rng := rand.New(rand.NewPCG(uint64(rows), uint64(columns)))
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, m)
	return m
}

func positiveDefinite(n int) *mat.SymDense {
	a := mat.NewSymDense(n, nil)
	a.SymOuterK(1, random(n, 8))
	for i := range n {
		a.SetSym(i, i, a.At(i, i)+1)
	}
	return a
}

// fillFrom writes NaN wherever the factor must not look.
func fillFrom(a mat.Matrix) Fill {
	n, _ := a.Dims()
	return func(_, panel int, dst []float64) {
		for at := range dst {
			dst[at] = math.NaN()
			if i, j := panel*Lanes+at%Lanes, at/Lanes; i < n && j <= i {
				dst[at] = a.At(i, j)
			}
		}
	}
}

func toPanels(m mat.Matrix) [][]float64 {
	rows, columns := m.Dims()
	panels := NewPanels(Panels(rows), Padded(columns))
	for i := range rows {
		for j := range columns {
			panels[i/Lanes][j*Lanes+i%Lanes] = m.At(i, j)
		}
	}
	return panels
}

// requirePanels compares the part of a matrix that the panels cover.
func requirePanels(t *testing.T, what string, panels [][]float64, want mat.Matrix) {
	t.Helper()
	rows, columns := want.Dims()
	for i := range rows {
		for j := range min(columns, len(panels[i/Lanes])/Lanes) {
			if got := panels[i/Lanes][j*Lanes+i%Lanes]; !(math.Abs(got-want.At(i, j)) < 1e-10) {
				t.Fatalf("%s, %d×%d: element (%d, %d) is %v, want %v", what, rows, columns, i, j, got, want.At(i, j))
			}
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func factorOf(ctx context.Context, t *testing.T, a *mat.SymDense) *Factor {
	var f Factor
	must(t, f.Factorize(ctx, a.SymmetricDim(), 0, fillFrom(a)))
	return &f
}

func TestFactorSolvesAndInverseMatchGonum(t *testing.T) {
	for _, n := range awkwardSizes {
		a, b := positiveDefinite(n), random(30, n)
		var oracle mat.Cholesky
		var lower mat.TriDense
		var inverse mat.SymDense
		var half, whole mat.Dense
		oracle.Factorize(a)
		oracle.LTo(&lower)
		must(t, errors.Join(oracle.InverseTo(&inverse), half.Solve(&lower, b.T()), oracle.SolveTo(&whole, b.T())))

		onEachSet(t, func(t *testing.T) {
			f := factorOf(t.Context(), t, a)
			requirePanels(t, "factor", f.panels, &lower)
			if math.Abs(f.LogDet()-oracle.LogDet()) > 1e-9 {
				t.Errorf("n=%d: log determinant %v, want %v", n, f.LogDet(), oracle.LogDet())
			}

			solved := toPanels(b)
			must(t, f.SolvePanels(t.Context(), solved))
			requirePanels(t, "solved panels", solved, half.T())

			for _, rows := range []int{1, 8, 9, 16, 17} {
				few := toPanels(b.Slice(0, rows, 0, n))
				must(t, f.SolveRows(t.Context(), few, rows))
				requirePanels(t, "solved rows", few, half.Slice(0, n, 0, rows).T())
			}

			x := make([]float64, Padded(n))
			copy(x, b.RawRowView(0))
			f.SolveVecs(x)
			f.SolveVecsT(x)
			if !floats.EqualApprox(x[:n], mat.Col(nil, 0, &whole), 1e-10) {
				t.Errorf("n=%d: the solved vector differs", n)
			}

			var v Inverse
			must(t, v.Invert(t.Context(), f))
			visited := make([][]float64, Panels(n))
			must(t, v.Visit(t.Context(), 0, func(_, i int, panel []float64) { visited[i] = slices.Clone(panel) }, func(int) {}))
			requirePanels(t, "inverse", visited, &inverse)
			for i, got := range v.Diagonal() {
				if math.Abs(got-inverse.At(i, i)) > 1e-10 {
					t.Fatalf("n=%d: diagonal element %d of the inverse is %v, want %v", n, i, got, inverse.At(i, i))
				}
			}
		})
	}
}

func TestAWholePanelOfRowsIsSolvedByGroupsOnALargeFactor(t *testing.T) {
	const n = (uncachedPanels-1)*Lanes + 1
	f, b := factorOf(t.Context(), t, positiveDefinite(n)), random(Lanes, n)
	onEachSet(t, func(t *testing.T) {
		got, want := toPanels(b), toPanels(b)
		must(t, errors.Join(f.SolveRows(t.Context(), got, Lanes), f.SolvePanels(t.Context(), want)))
		if !f.gainsByGroups(Lanes) || !floats.EqualApprox(got[0], want[0], 1e-10) {
			t.Error("the rows were not solved by groups, or differ from those solved as a panel")
		}
	})
}

func TestMulPanelsMatchesGonum(t *testing.T) {
	onEachSet(t, func(t *testing.T) {
		for _, depth := range awkwardSizes {
			a, b := random(50, depth), random(25, depth)
			var want mat.Dense
			want.Mul(a, b.T())
			want.Scale(-2, &want)
			got := NewPanels(3, 2*Lanes)
			MulPanels(got, toPanels(a), toPanels(b), -2)
			requirePanels(t, "product", got, &want)
		}
	})
}

func TestTheFactorIsTheSameHoweverItIsReached(t *testing.T) {
	a := positiveDefinite(800)
	want := factorOf(WithWorkers(t.Context(), 1), t, a)
	small := factorOf(t.Context(), t, a.SliceSym(0, 500).(*mat.SymDense))
	before := slices.Concat(small.panels...)
	extended, err := small.Extend(t.Context(), 800, 0, fillFrom(a))
	must(t, err)
	for name, got := range map[string]*Factor{"five workers": factorOf(WithWorkers(t.Context(), 5), t, a), "extended": extended} {
		if !slices.Equal(slices.Concat(got.panels...), slices.Concat(want.panels...)) {
			t.Errorf("%s: the factor differs from one worker's", name)
		}
	}
	if !slices.Equal(slices.Concat(small.panels...), before) || &small.panels[3][0] != &extended.panels[3][0] {
		t.Error("extending must share the complete panels and change none")
	}
}

func TestFactorizeFails(t *testing.T) {
	ctx := WithWorkers(t.Context(), 3)
	for _, pivot := range []float64{-1, 0, math.NaN(), math.Inf(1)} {
		a := positiveDefinite(400)
		a.SetSym(200, 200, pivot)
		if err := new(Factor).Factorize(ctx, 400, 0, fillFrom(a)); !errors.Is(err, ErrNotPositive) {
			t.Errorf("diagonal %v: got %v", pivot, err)
		}
	}
	nearlySingular := mat.NewSymDense(2, []float64{1, 1, 1, 1 + 1e-15})
	if err := new(Factor).Factorize(ctx, 2, 1e-14, fillFrom(nearlySingular)); !errors.Is(err, ErrNotPositive) {
		t.Errorf("a pivot under the tolerance: got %v", err)
	}

	ctx, cancel := context.WithCancel(ctx)
	fill := fillFrom(positiveDefinite(400))
	err := new(Factor).Factorize(ctx, 400, 0, func(worker, i int, dst []float64) {
		if fill(worker, i, dst); i == 5 {
			cancel()
		}
	})
	if cancel(); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

// BenchmarkCholeskyAndInverse is what bench/linalg.py holds against OpenBLAS and MKL.
func BenchmarkCholeskyAndInverse(b *testing.B) {
	for _, n := range []int{200, 1000, 2000, 4000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			panels := toPanels(positiveDefinite(n))
			var f Factor
			var v Inverse
			for b.Loop() {
				must(b, f.Factorize(b.Context(), n, 0, func(_, i int, dst []float64) { copy(dst, panels[i]) }))
				must(b, v.Invert(b.Context(), &f))
				must(b, v.Visit(b.Context(), 0, func(int, int, []float64) {}, func(int) {}))
			}
			b.ReportMetric(math.Pow(float64(n), 3)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
