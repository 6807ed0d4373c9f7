package table

import (
	"slices"
	"testing"

	"gpserver/internal/model/gp"
)

var (
	shopInputs  = []gp.Input{{Name: "day", Type: gp.Time}, {Name: "shop", Type: gp.Category, Levels: []string{"north", "101", "", "=a"}}, {Name: "größe", Type: gp.Number}}
	plainInputs = []gp.Input{{Name: "x1", Type: gp.Number}, {Name: "x2", Type: gp.Number}}
)

func TestRowsMatchAModel(t *testing.T) {
	for _, c := range []struct {
		inputs        []gp.Input
		body, options string
		want          []float64
	}{
		{plainInputs, `{"x": [1, 2]}`, "", []float64{1, 2}},
		{plainInputs, `{"x": [[1, 2], [3, 4]]}`, "", []float64{1, 2, 3, 4}},
		{plainInputs, "1,2", "", []float64{1, 2}},
		{plainInputs, "a,b,c\n1,2,3\n", "inputs=c,a", []float64{3, 1}},
		{plainInputs[:1], `{"x": [1, 2]}`, "", []float64{1, 2}},
		{plainInputs[:1], "x1\n1\n\n2\n", "", []float64{1, 2}},
		{plainInputs[:1], "x1\n1,5\n2,5\n", "decimal=comma", []float64{1.5, 2.5}},
		{shopInputs[:1], "day\n1970-01-02 12:00\nJan 4, 1970\n", "", []float64{1.5, 3}},
		{shopInputs[1:2], "shop\nNORTH\n\"\"\n'=a\n", "", []float64{0, 2, 3}},
		{shopInputs[1:], `{"x": [101, 2]}`, "", []float64{1, 2}},
		{shopInputs, `{"x": ["1970-01-03", 101.0, 5]}`, "", []float64{2, 1, 5}},
		{shopInputs, `{"x": [{"GRÖSSE": 5, "note": null, "shop": null, "Day": "1970-01-03"}]}`, "", []float64{2, 2, 5}},
		{shopInputs, "GRÖßE;units;Shop;day\n2,5;;north;02/01/1970\n", "date_format=dmy", []float64{1, 0, 2.5}},
	} {
		if x, err := match(c.inputs, c.body, c.options); err != nil || x.Width != len(c.inputs) || !slices.Equal(x.Values, c.want) {
			t.Errorf("%q: got %v, %v", c.body, x, err)
		}
	}
}

func TestRowsThatDoNotMatch(t *testing.T) {
	for _, c := range []struct {
		inputs             []gp.Input
		body, code, phrase string
	}{
		{plainInputs, `{"x": [1, 2, 3, 4]}`, "wrong_width", "flat list of 4"},
		{plainInputs, `{"x": [[1, 2, 3]]}`, "wrong_width", "2 inputs"},
		{plainInputs, `{"x": [1, null]}`, "invalid_number", "/x/1"},
		{plainInputs, "x1,x2\n1,2\n3,\n", "missing_value", "line 3"},
		{plainInputs, "x1,x2\n1,2\nNA,NA\n", "missing_value", "line 3"},
		{plainInputs, "x1,x21,23,45,6", "lost_newlines", "--data-binary"},
		{plainInputs[:1], "x1\n1\nabc\n", "invalid_number", "abc"},
		{plainInputs[:1], "x1\n1\n\nabc\n", "invalid_number", "abc"},
		{plainInputs[:1], "x1\n1\n\"\"\n", "missing_value", "line 3"},
		{shopInputs[:1], `{"x": [2024]}`, "invalid_time", "string"},
		{shopInputs[:1], `{"x": ["01/02/2024"]}`, "ambiguous_date", "date_format"},
		{shopInputs[1:], "shop,größe\nnorth,1\n\nnorth east,\n", "unseen_level", "north east"},
		{shopInputs[1:], "shop,größe\n101,1\n=a,1\n=a,2\nnorth\n", "ragged_row", "line 5"},
		{shopInputs, "day,shop\n2024-01-01,north\n", "missing_column", `expects "day", "shop", "größe"`},
		{shopInputs, `{"x": ["2024-01-01", "west", 1]}`, "unseen_level", `/x/1: the model has not seen the level "west"`},
	} {
		t.Run(c.body, func(t *testing.T) {
			_, err := match(c.inputs, c.body, "")
			wantError(t, err, c.code, c.phrase)
		})
	}
}

func TestQueryRows(t *testing.T) {
	table, err := FromQuery([]string{`1970-01-02, "north", 1.5`, "1970-01-03,,2"})
	if err != nil {
		t.Fatal(err)
	}
	if x, _, err := table.Match(shopInputs, Options{}); !slices.Equal(x.Values, []float64{1, 0, 1.5, 2, 2, 2}) {
		t.Errorf("got %v, %v", x, err)
	}
	_, err = FromQuery([]string{"1,2", "3"})
	wantError(t, err, "ragged_row", "/x/1")
}

func TestNoiseColumnAtPrediction(t *testing.T) {
	r, _ := parse("v,x1\n0.5,1\n", "noise_column=v")
	if _, noise, err := r.X.Match(plainInputs[:1], r.Options); !slices.Equal(noise, []float64{0.5}) {
		t.Errorf("got %v, %v", noise, err)
	}
}

func TestObservationsRefuseACodeForMissing(t *testing.T) {
	r, _ := parse("x1,y\n"+numbered("#,2#\n", 10)+"11,-999\n", "")
	_, _, err := r.X.Observations(plainInputs[:1], "y", r.labels(), r.Options)
	wantError(t, err, "missing_code", "line 12")
}

func TestOnlyObservationsAddLevels(t *testing.T) {
	levels := append(make([]string, 0, 4), "north")
	inputs := []gp.Input{{Name: "shop", Type: gp.Category, Levels: levels}}
	for _, body := range []string{"UNITS,shop\n1,west\n2,North\n", "west,1\nnorth,2\n", `{"x": ["west", "north"], "y": [1, 2]}`} {
		r, _ := parse(body, "")
		data, _, err := r.X.Observations(inputs, "units", r.labels(), r.Options)
		if err != nil || show(data) != "shop:c,units|west,1|north,2" || !slices.Equal(data.Inputs[0].Levels, []string{"north", "west"}) {
			t.Errorf("%q: got %v, %v", body, data, err)
		}
		_, _, err = r.X.HeldOut(inputs, "units", r.labels(), r.Options)
		wantError(t, err, "unseen_level", "west")
	}
	if levels[:2][1] != "" {
		t.Error("the model's own levels were written to")
	}
	r, _ := parse("shop,price\nnorth,1\n", "")
	_, _, err := r.X.HeldOut(inputs, "units", r.labels(), r.Options)
	wantError(t, err, "missing_column", `"units"`)
}
