package table

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"gpserver/internal/model/gp"
)

func TestRepliesRepeatTheRequestsColumns(t *testing.T) {
	outputs := []Output{{"mean", []float64{-0.5}}}
	for body, want := range map[string]string{
		`{"x": [1, 2]}`: "x1,x2,mean\n1,2,-0.5\n",
		`{"x": {"x2": 1, "x1": 2, "note": null}}`:      "x2,x1,note,mean\n1,2,,-0.5\n",
		"X2;X1;note\n1,5;-2;a, b\n":                    "X2,X1,note,mean\n1.5,-2,\"a, b\",-0.5\n",
		"x1,x2,=h,b,c,d\n+1,-2e3,=1+1,-2+3,@a,+b\n":    "x1,x2,'=h,b,c,d,mean\n+1,-2e3,'=1+1,'-2+3,'@a,'+b,-0.5\n",
		"Title\n\nx1,x2\n\n1,2\n\nTotal,2\nSource: us": "x1,x2,mean\n1,2,-0.5\n",
	} {
		r, err := parse(body, "")
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		if err := r.X.WriteCSV(&got, plainInputs, outputs); err != nil || got.String() != want {
			t.Errorf("%q: got %q, %v", body, got.String(), err)
		}
	}
}

func TestOutputsMayNotShareAName(t *testing.T) {
	r, _ := parse("x1,x2,Mean\n1,2,3\n", "")
	wantError(t, r.X.CheckOutputs(plainInputs, []Output{{Name: "mean"}}), "name_clash", "Mean")
	if err := r.X.CheckOutputs(plainInputs, []Output{{Name: "var_y"}}); err != nil {
		t.Error(err)
	}
}

func TestTypedRows(t *testing.T) {
	x := gp.Rows{Width: 3, Values: []float64{1, 0, 1e-9, -1, 3, 2}}
	got, err := json.Marshal(Typed{shopInputs, x})
	if want := `[["1970-01-02","north",1e-9],["1969-12-31","=a",2]]`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	var file strings.Builder
	err = WriteRows(&file, shopInputs, x, []Output{{"y", []float64{1, 2}}})
	if want := "day,shop,größe,y\n1970-01-02,north,1e-9,1\n1969-12-31,'=a,2,2\n"; err != nil || file.String() != want {
		t.Errorf("got %q, %v", file.String(), err)
	}
}
