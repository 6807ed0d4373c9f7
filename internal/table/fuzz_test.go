package table

import (
	"errors"
	"io"
	"math"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"gpserver/internal/model/gp"
)

// FuzzRead checks that any body gives a sound training set or a short error, and can be repeated in a reply.
func FuzzRead(f *testing.F) {
	for _, file := range savedForms() {
		f.Add(file, "")
	}
	f.Add("1 2 3\n4 5 6\n", "target=1&types=x2:category&header=false")
	f.Add("a,v,y\n01/02/24 9:30 PM,1,-99\n", "noise_column=v&date_format=%d/%m/%y&missing=-99&header=1")
	f.Add(`{"x": [[1, "a"], [2, null]], "y": [1, 2], "noise_variance": [1, 2]}`, "")
	f.Add(`{"x": [{"x1": 1, "x2": 2}, {"x2": 3, "x1": 4}], "target": "x2", "bounds": [[0, 1], null]}`, "")
	f.Fuzz(func(t *testing.T, body, options string) {
		r, err := parse(body, options)
		if err != nil {
			return
		}
		data, _, err := r.X.Training(r.labels(), r.Options)
		checkRead(t, data, err)
		for _, inputs := range [][]gp.Input{plainInputs, shopInputs, shopInputs[:1]} {
			data, _, err = r.X.Observations(inputs, "units", r.labels(), r.Options)
			checkRead(t, data, err)
			_, _ = r.Bounds.Match(inputs)
			if x, _, err := r.X.Match(inputs, r.Options); err == nil {
				if err := r.X.WriteCSV(io.Discard, inputs, []Output{{"mean", make([]float64, x.Len())}}); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func checkRead(t *testing.T, data gp.Data, err error) {
	t.Helper()
	if err != nil {
		if fault, ok := errors.AsType[*gp.Error](err); !ok || len(fault.Detail) > 4000 || !utf8.ValidString(fault.Detail+fault.Field+fault.Column) {
			t.Fatalf("unfit for a reply: %v", err)
		}
		return
	}
	if data.Len() == 0 || data.X.Len() != data.Len() || data.X.Width != len(data.Inputs) || data.Noise != nil && len(data.Noise) != data.Len() {
		t.Fatalf("the shapes disagree: %+v", data)
	}
	for _, value := range slices.Concat(data.X.Values, data.Y, data.Noise) {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			t.Fatalf("not finite: %+v", data)
		}
	}
	if _, err := json.Marshal(Typed{data.Inputs, data.X}); err != nil {
		t.Fatal(err)
	}
}
