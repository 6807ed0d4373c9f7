package api

import (
	"errors"
	"math"
	"math/rand/v2"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"gpserver/internal/model/gp"
)

func written(write func(*numbers)) (string, error) {
	recorder := httptest.NewRecorder()
	x := exchange{w: replyWriter{ResponseWriter: recorder, retiring: new(atomic.Bool)}}
	err := x.replyNumbers(write)
	return recorder.Body.String(), err
}

func TestNumbersAreWrittenAsTheLibraryWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	list := []float64{0, math.Copysign(0, -1), 1, 1e21, 1e-7, math.MaxFloat64, math.SmallestNonzeroFloat64}
	for range replyBuffer / 8 { // enough to fill the buffer more than once
		list = append(list, random.NormFloat64()*math.Pow(10, 20*random.NormFloat64()))
	}
	got := must(written(func(n *numbers) {
		n.list("no_list", nil)
		n.list("list", list)
		n.rows("no_rows", gp.Rows{})
		n.rows("rows", gp.Rows{Width: 2, Values: list[:4]})
		n.other("other", []string{`"`})
		n.whole("whole", math.MaxUint64)
	}))
	want := must(json.Marshal(struct {
		List  []float64   `json:"list"`
		Rows  [][]float64 `json:"rows"`
		Other []string    `json:"other"`
		Whole uint64      `json:"whole"`
	}{list, [][]float64{list[:2], list[2:4]}, []string{`"`}, math.MaxUint64}))
	if got != string(want)+"\n" {
		t.Errorf("got %.200s … %s", got, got[len(got)-200:])
	}
}

func TestANumberThatJSONLacksFailsTheReply(t *testing.T) {
	for _, value := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		if got, err := written(func(n *numbers) { n.list("list", []float64{1, value}) }); got != "" || !errors.Is(err, errNotFinite) {
			t.Errorf("%v gave %q and %v", value, got, err)
		}
	}
}
