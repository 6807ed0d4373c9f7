package plot

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"gpserver/internal/model/gp"
)

func TestTicksAreRound(t *testing.T) {
	const day = 19783 // 2024-03-01
	for _, c := range []struct {
		ticks ticker
		span
		want string
	}{
		{numberTicks, span{-0.25, 0.31}, "-0.2|-0.1|0.0|0.1|0.2|0.3"},
		{numberTicks, span{0, 3e9}, "0|5e+08|1e+09|1.5e+09|2e+09|2.5e+09|3e+09"},
		{numberTicks, span{1.7e9, 1.7e9 + 4}, "1700000000|1700000001|1700000002|1700000003|1700000004"},
		{wholeTicks, span{0.5, 2.5}, "1|2"},
		{powerTicks, span{-2.5, 1.2}, "0.01|0.1|1|10"},
		{timeTicks, span{-4300, 14000}, "1960|1970|1980|1990|2000"},
		{timeTicks, span{day - 1, day + 300}, "Mar 2024|May 2024|Jul 2024|Sep 2024|Nov 2024"},
		{timeTicks, span{day, day + 2.2}, "00:00\n2024-03-01|12:00|00:00\n2024-03-02|12:00|00:00\n2024-03-03"},
	} {
		var labels []string
		for _, tick := range c.ticks(c.span, 500, true) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, "|"); got != c.want {
			t.Errorf("%v has %q, want %q", c.span, got, c.want)
		}
	}
}

func TestCoverageShowsOverconfidence(t *testing.T) {
	sound, narrow := make([]float64, 1000), make([]float64, 1000)
	for i := range sound {
		sound[i] = distuv.UnitNormal.Quantile((float64(i) + 0.5) / 1000)
		narrow[i] = 2 * sound[i]
	}
	claimed, held, _ := coverage(sound)
	_, heldByNarrow, _ := coverage(narrow)
	if at := slices.Index(claimed, 95); math.Abs(held[at]-95) > 0.2 || math.Abs(heldByNarrow[at]-67.3) > 0.2 {
		t.Errorf("95%% intervals hold %g%% and %g%%", held[at], heldByNarrow[at])
	}
	data := gp.Data{Target: "y", X: gp.NewRows(3, 1), Y: []float64{1, 2, 3}}
	left := LeftOut{Rows: []int{0, 2}, Mean: []float64{1, 2}, Z: []float64{0, 3}, RMSE: 0.7, Level: 0.9, Coverage: 0.5}
	wantTexts(t, Calibration(data, left, 1000), "2 of 3 rows. RMSE 0.7. The 90% intervals hold 50.0% of them. Below the ideal, intervals are too narrow.")
}

func TestAStudyShowsItsBest(t *testing.T) {
	trials := []Trial{{Value: new(3.0)}, {Failed: true}, {Value: new(1e-4)}, {}, {Value: new(8.0)}}
	wantTexts(t, Study("s", false, trials, 1000), "3 of 5 trials complete. The best value is 0.0001.", "failed", "value (log scale)")
	wantTexts(t, Study("s", true, trials[:2], 1000), "1 of 2 trials complete. The best value is 3.", "value")
	wantTexts(t, Study("s", true, nil, 1000), "0 of 0 trials complete.")
	if got := bestSoFar([]float64{2, 1, 5, 4}, true); !slices.Equal(got, []float64{2, 2, 5, 5}) {
		t.Errorf("the best so far is %v", got)
	}
}
