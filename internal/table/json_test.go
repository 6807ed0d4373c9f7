package table

import (
	"slices"
	"strings"
	"testing"

	"gpserver/internal/model/gp"
)

func TestJSONIsRead(t *testing.T) {
	for body, want := range map[string]string{
		`{"x": [1, -2.5e1], "y": [3, 4]}`:                                      "x1:n,y|1,3|-25,4",
		`{"x": [ [1, 2] , [3,4] ], "y": [5, 6], "noise_variance": [0, 1]}`:     "x1:n,x2:n,y,noise|1,2,5,0|3,4,6,1",
		`{"x": ["2024-01-31", "2024-02-01T12:00+02:00"], "y": [1, 2]}`:         "x1:t,y|2024-01-31T00:00:00Z,1|2024-02-01T10:00:00Z,2",
		`{"x": [["a\"]\u00e9", 1], [null, "2"], [true, 3]], "y": [1, 2, 3]}`:   `x1:c,x2:n,y|"a""]é",1,1|,2,2|true,3,3`,
		`{"x": [{"b": 1, "a": "p"}, {"\u0061": "q", "b": 2}], "y": [1, 2]}`:    "b:n,a:c,y|1,p,1|2,q,2",
		`{"x": [{"a": 1, "u": 2, "z": [{}]}], "target": "u", "inputs": ["a"]}`: "a:n,u|1,2",
		`{"x": [{"a": 1, "u": 2}], "y": [2], "target": "u"}`:                   "a:n,u|1,2",
		`{"x": [[101, 1], [102.0, 2]], "y": [1, 2], "types": "x1:category"}`:   "x1:c,x2:n,y|101,1,1|102,2,2",
		`{"x": {"a": 1990}, "y": 2, "types": {"a": "time"}}`:                   "a:t,y|1990-01-01,2",
	} {
		if got := show(mustTrain(t, body, "")); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestFaultsInJSONHaveAPointer(t *testing.T) {
	for _, c := range []struct{ body, code, field string }{
		{`{"x": [1, 2, 3], "y": [1, null, 3]}`, "invalid_number", "/y/1"},
		{`{"x": [1, 2], "y": [1, 1e999]}`, "invalid_number", "/y/1"},
		{`{"x": [1, 2], "y": [1, "2"]}`, "invalid_number", "/y/1"},
		{`{"x": [1, 2], "y": [[1], [2]]}`, "invalid_number", "/y/0"},
		{`{"x": [1, null], "y": [1, 2]}`, "invalid_number", "/x/1"},
		{`{"x": [null], "y": [1]}`, "invalid_number", "/x/0"},
		{`{"x": [[1, 2], [3, 1e999]], "y": [1, 2]}`, "invalid_number", "/x/1/1"},
		{`{"x": [[[1]], [[2]]], "y": [1, 2]}`, "invalid_level", "/x/0/0"},
		{`{"x": [{"a/b": 1}, {"a/b": null}], "y": [1, 2]}`, "invalid_number", "/x/1/a~1b"},
		{`{"x": ["2024-01-01", null], "y": [1, 2]}`, "invalid_time", "/x/1"},
		{`{"x": [[1, 2], [3], [4, 5]], "y": [1, 2, 3]}`, "ragged_row", "/x/1"},
		{`{"x": [[1], 2], "y": [1, 2]}`, "ragged_row", "/x/1"},
		{`{"x": [1, [2]], "y": [1, 2]}`, "ragged_row", "/x/1"},
		{`{"x": [[]], "y": [1]}`, "ragged_row", "/x/0"},
		{`{"x": [{"a": 1}, {"a": 2, "b": 3}], "y": [1, 2]}`, "ragged_row", "/x/0"},
		{`{"x": [{"a": 1}, 2], "y": [1, 2]}`, "ragged_row", "/x/1"},
		{`{"x": [1, 2, 3], "y": [1, 2]}`, "length_mismatch", "/y"},
		{`{"x": [1], "y": []}`, "length_mismatch", "/y"},
		{`{"x": [], "y": []}`, "no_rows", "/x"},
		{`{"x": null, "y": [1]}`, "no_rows", "/x"},
		{`{"x": [[1, 2]]}`, "no_target", "/y"},
		{`{"x": [1], "y": [1], "noise_variance": -1}`, "invalid_noise", "/noise_variance"},
		{`{"x": [1, 2], "y": [1, 2], "noise_variance": [1, -1]}`, "invalid_noise", "/noise_variance/1"},
		{`{"x": [1, 2], "y": [1, 2], "noise_variance": [1]}`, "length_mismatch", "/noise_variance"},
		{`{"x": [1], "y": [1], "inputs": 3}`, "invalid_option", "/inputs"},
		{`{"x": [` + strings.Repeat("1,", gp.MaxRows) + `1]}`, "too_many_rows", "/x"},
		{`{"x": [1], "y": [` + strings.Repeat("1,", gp.MaxRows) + `1]}`, "too_many_rows", "/y"},
		{`{"x": [{` + numbered(`"c#":1,`, 9999) + `"a":1}` + strings.Repeat(",{}", 5000) + `]}`, "too_many_cells", "/x"},
	} {
		t.Run(c.body[:min(len(c.body), 60)], func(t *testing.T) {
			_, _, err := train(c.body, "")
			if fault := wantError(t, err, c.code); fault.Field != c.field {
				t.Errorf("got %s at %s, want %s", fault.Detail, fault.Field, c.field)
			}
		})
	}
}

func TestNoiseIsANumberOrAList(t *testing.T) {
	for text, want := range map[string][]float64{"0": {0}, "[1, 2]": {1, 2}, "null": nil} {
		r, err := parse(`{"x": [1], "noise_variance": `+text+`}`, "")
		if err != nil || !slices.Equal(r.Noise.Values(), want) || (r.Noise.Fixed != nil) != (text == "0") {
			t.Errorf("%s: got %+v, %v", text, r.Noise, err)
		}
	}
}

func TestBounds(t *testing.T) {
	inputs := mustTrain(t, salesCSV, "").Inputs
	read := func(text string, inputs []gp.Input) ([][2]float64, error) {
		r, err := parse(`{"bounds": `+text+`}`, "")
		if err != nil {
			return nil, err
		}
		return r.Bounds.Match(inputs)
	}
	if got, err := read(`[["1970-01-02", "1970-01-05"], null, [-1, 2]]`, inputs); !slices.Equal(got, [][2]float64{{1, 4}, {0, 1}, {-1, 2}}) {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := read(`[3, 4]`, inputs[2:]); !slices.Equal(got, [][2]float64{{3, 4}}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{`[[0, 1]]`, `[null, null, [0, 1]]`, `[["1970-01-02", "1970-01-05"], [0, 1], [0, 1]]`} {
		_, err := read(text, inputs)
		wantError(t, err, "invalid_bounds")
	}
}
