package vecchia

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// scattered returns n rows of a day, a number and one of five shops, and the spaces of a kernel on them.
func scattered(t *testing.T, n int, text string) (gp.Rows, []kernel.Space) {
	t.Helper()
	rng, x := rand.New(rand.NewPCG(1, 1)), gp.NewRows(n, 3)
	for i := range n {
		copy(x.Row(i), []float64{float64(i / 5), rng.NormFloat64(), float64(i % 5)})
	}
	expr, err := kernel.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	k, err := kernel.Bind(expr, []gp.Input{{Name: "day", Type: gp.Time}, {Name: "price", Type: gp.Number}, {Name: "shop", Type: gp.Category}}, x)
	if err != nil {
		t.Fatal(err)
	}
	return x, k.Spaces()
}

func indexOf(t *testing.T, from *index, x gp.Rows) *index {
	t.Helper()
	ix, err := from.over(t.Context(), x)
	if err != nil {
		t.Fatal(err)
	}
	return ix
}

func TestNearestMatchesASort(t *testing.T) {
	for _, n := range []int{1, leafRows - 1, leafRows, leafRows + 1, 3000} {
		x, spaces := scattered(t, n, "rbf(lengthscale=[50, 1, 2])")
		query := []float64{float64(n) / 11, 0.3, 2}
		distance := func(row int32) float64 {
			day, price, shop := (x.Row(int(row))[0]-query[0])/50, x.Row(int(row))[1]-query[1], x.Row(int(row))[2]-query[2]
			return day*day + price*price + min(shop*shop, 1)/4
		}
		even := func(row int32) bool { return row%2 == 0 }
		want := slices.DeleteFunc(sample(0, n, 0), func(row int32) bool { return !even(row) })
		slices.SortFunc(want, func(a, b int32) int { return cmp.Compare(distance(a), distance(b)) })

		var g gathering
		g.reset(n, even)
		all := newTree(spaces[0], x, sample(0, n, 0))
		g.nearest(query, 10, all)
		g.nearest(query, 30, all)
		if want = want[:min(len(want), 40)]; !slices.Equal(g.rows, want) {
			t.Errorf("%d rows: got %v, want %v", n, g.rows, want)
		}
	}
}

func TestNeighboursFollowSeasonsAndCategories(t *testing.T) {
	x, spaces := scattered(t, 5*800, "matern32(on=day, lengthscale=3) + periodic(on=day, period=365, lengthscale=0.3) * rbf(on=shop, lengthscale=0.1)")
	var g gathering
	indexOf(t, &index{spaces: spaces}, x).gather(&g, []float64{810, 0, 3}, 96)
	for what, row := range map[string]int32{"the last day": 5*799 + 3, "a year before": 5*445 + 3, "two years before": 5*80 + 3} {
		if !g.has(row) {
			t.Errorf("the shop's row of %s is not a neighbour", what)
		}
	}
}

func TestAnIndexIsTheSameHoweverItGrew(t *testing.T) {
	x, spaces := scattered(t, 2*settledRows+50, "rbf + periodic(on=day, period=7)")
	grown := &index{spaces: spaces}
	for _, n := range []int{30, settledRows - 1, settledRows + 1, 2 * settledRows, x.Len()} {
		grown = indexOf(t, grown, x.Slice(0, n))
	}
	if !reflect.DeepEqual(grown, indexOf(t, &index{spaces: spaces}, x)) {
		t.Error("the indexes differ")
	}
}

func TestAPlanConditionsEachRowOnceOnEarlierRows(t *testing.T) {
	const neighbors = 50
	x, spaces := scattered(t, 1001, "rbf + rbf(on=shop)")
	groups, err := plan(t.Context(), spaces, x, neighbors, x.Len())
	if err != nil {
		t.Fatal(err)
	}
	done := map[int32]bool{}
	for i, g := range groups {
		given := slices.Compact(slices.Sorted(slices.Values(g.rows[:g.given])))
		if len(given) != min(neighbors, len(done)) || slices.ContainsFunc(given, func(row int32) bool { return !done[row] }) {
			t.Fatalf("group %d, after %d rows, is given %v", i, len(done), given)
		}
		for _, row := range g.rows[g.given:] {
			if done[row] {
				t.Fatalf("row %d is in two groups", row)
			}
			done[row] = true
		}
	}
	if len(done) != x.Len() {
		t.Errorf("the groups hold %d rows of %d", len(done), x.Len())
	}
}
