package table

import (
	"slices"
	"strings"
	"testing"

	"gpserver/internal/model/gp"
)

func TestColumnsAreTyped(t *testing.T) {
	wantRead(t, []readCase{
		{"one date settles the order", "d,y\n01/02/2024,1\n13/02/2024,2\n", "", "d:t,y|2024-02-01,1|2024-02-13,2"},
		{"both orders agree", "d,y\n01/01/2024,1\n02/02/2024,2\n", "", "d:t,y|2024-01-01,1|2024-02-02,2"},
		{"a given order", "d,y\n01/02/2024,1\n", "date_format=MM/DD/YYYY", "d:t,y|2024-01-02,1"},
		{"a given pattern", "d,y\nday 032 of 2024,1\n", "date_format=day %j of %Y", "d:t,y|2024-02-01,1"},
		{"a given century", "d,y\nJan-49,1\n", "date_format=%b-%y", "d:t,y|2049-01-01,1"},
		{"unix times", "d,y\n86400,1\n", "types=d:time&date_format=unix", "d:t,y|1970-01-02,1"},
		{"spreadsheet serials", "d,y\n45292,1\n", "types=d:time&date_format=excel", "d:t,y|2024-01-01,1"},
		{"percentages", "a,b (%),y\n15%,15%,1\n0,20,2\n", "", "a:n,b (%):n,y|0.15,15,1|0,20,2"},
		{"levels typed loosely", "s,y\nnew york,1\nNew\u00a0 York.,2\n", "", "s:c,y|new york,1|new york,2"},
		{"versions are no dates", "v,y\n1.0.10,1\n2.0.11,2\n", "", "v:c,y|1.0.10,1|2.0.11,2"},
		{"a blank is a level", "h,y\n,1\nfair,2\n,3\nNA,4\n", "", "h:c,y|,1|fair,2|,3|NA,4"},
		{"codes keep their zeros", "s,y\n007,1\n7,2\n", "types=s:category", "s:c,y|007,1|7,2"},
		{"a few numbers among labels", "s,y\n1,1\nS,2\nM,3\nS,4\n", "", "s:c,y|1,1|S,2|M,3|S,4"},
		{"short levels keep their case", "g,y\nAa,1\naa,2\n", "", "g:c,y|Aa,1|aa,2"},
		{"declared levels keep their case", "g,y\nAAb,1\naab,2\n", "types=g:category", "g:c,y|AAb,1|aab,2"},
		{"another column settles the mark", "a;y\n1.234;0,5\n", "", "a:n,y|1234,0.5"},
		{"hundreds settle the mark", "a,y\n\"1,234\",1\n987,2\n", "", "a:n,y|1234,1|987,2"},
		{"each column has its own mark", "a;y\n1.5;0,5\n", "", "a:n,y|1.5,0.5"},
		{"a repeated id is an input", "shop_id,a,y\n1,1,1\n1,2,2\n", "", "shop_id:n,a:n,y|1,1,1|1,2,2"},
		{"a chosen id is an input", "id,a,y\n1,1,1\n2,2,2\n", "inputs=id,a", "id:n,a:n,y|1,1,1|2,2,2"},
	})
}

func TestWhatIsLeftOutIsTold(t *testing.T) {
	for _, c := range []struct {
		name, file, options string
		rows, inputs        int
		code, phrase        string
	}{
		{"no target", "a,y\n1,1\n2,\n3,NA\n4,2\n", "", 2, 1, "rows_left_out", "2 of 4"},
		{"no time", "d,y\n,0\n" + numbered("2024-01-#,1\n", 4), "", 4, 1, "rows_left_out", `"d"`},
		{"no noise", "a,v,y\n1,,1\n2,1,2\n", "noise_column=v", 1, 1, "rows_left_out", `"v"`},
		{"a given code", "a,y\n" + numbered("#,#\n", 10) + "1,-999.0\n", "missing=-999", 10, 1, "rows_left_out", "1 of 11"},
		{"gaps in JSON", `{"x": [1, 2, "", 4, 5], "y": [1, 2, 3, 4, 5]}`, "", 4, 1, "rows_left_out", "1 of 5"},
		{"an empty input", "a,b,y\n,1,1\n,2,2\n", "", 2, 1, "empty_column", `"a"`},
		{"text identifiers", "order,a,y\n" + numbered("A-#,1,#\n", 20), "", 20, 1, "identifier_column", "types=order:category"},
		{"very many identifiers", "order,a,y\n" + numbered("A-#,1,#\n", gp.MaxLevels+5), "", gp.MaxLevels + 5, 1, "identifier_column", `"order"`},
		{"numbered identifiers", "OrderID,a,y\n" + numbered("10#,1,#\n", 5), "", 5, 1, "identifier_column", `"OrderID"`},
		{"a title", "Sales\n" + salesCSV, "", 3, 3, "lines_skipped", `"Sales"`},
		{"totals", salesCSV + "Total,,1,2\n", "", 3, 3, "lines_skipped", "Total"},
	} {
		t.Run(c.name, func(t *testing.T) {
			data, warnings, err := train(c.file, c.options)
			told := slices.ContainsFunc(warnings, func(w gp.Warning) bool { return w.Code == c.code && strings.Contains(w.Message, c.phrase) })
			if err != nil || data.Len() != c.rows || data.X.Len() != c.rows || len(data.Inputs) != c.inputs || !told {
				t.Errorf("got %d rows of %v, warnings %v, error %v", data.Len(), data.Inputs, warnings, err)
			}
		})
	}
}

func TestDoubtfulColumnsAreRefused(t *testing.T) {
	for _, c := range []struct{ name, file, code, phrase string }{
		{"either order", "d,y\n01/02/2024,1\n03/04/2024,2\n", "ambiguous_date", "day-first or month-first"},
		{"either end", "d,y\n24-01-13,1\n24-01-14,2\n", "ambiguous_date", "year-first"},
		{"either century", "d,y\nJan-49,1\n", "ambiguous_date", "1949 or 2049"},
		{"both orders", "d,y\n13/01/2024,1\n14/01/2024,1\n01/15/2024,2\n", "invalid_time", "01/15/2024"},
		{"no such day", "d,y\n2023-02-28,1\n2023-02-29,2\n", "invalid_time", "line 3"},
		{"mistyped date", "d,y\n2024-01-01,1\n2O24-01-02,2\n", "invalid_time", "2O24"},
		{"zone by name", "d,y\n2024-01-01 10:00 CST,1\n2024-01-02 10:00 CST,2\n", "invalid_time", "CST"},
		{"foreign months", "Datum,a,y\n13. Mär 2024,1,1\n13. Mär 2024,2,2\n", "invalid_time", "date_format"},
		{"some percentages", "a,y\n15%,1\n20,2\n", "ambiguous_number", "per cent"},
		{"either mark", "a;y\n1.234;1\n", "ambiguous_number", "decimal=comma"},
		{"either mark, quoted", "a,y\n\"1,234\",1\n", "ambiguous_number", "decimal=point"},
		{"a stray comma", "a;y\n1.5;1\n2,5;1\n3.5;1\n", "invalid_number", "2,5"},
		{"mistyped first number", "a,y\nl.5,1\n2.5,2\n", "invalid_number", "l.5"},
		{"many censored numbers", "a,y\n" + numbered("#.5,1\n<0.5,1\n<0.5,1\n", 12), "invalid_number", "<0.5"},
		{"infinity", "a,y\n1,1\n2,inf\n", "invalid_number", "finite"},
		{"spreadsheet error", "a,y\n1,1\n#DIV/0!,2\n", "invalid_number", "#DIV/0!"},
		{"two currencies", "a,y\n$1,1\n€2,2\n", "invalid_number", "currency"},
		{"units", "a,y\n" + numbered("# kg,1\n", 3), "numbers_with_units", `"kg"`},
		{"text target", "a,y\n1,p\n2,q\n", "invalid_number", "option target"},
		{"empty target", "a,y\n1,\n2,\n", "no_rows", `"y"`},
		{"costly input", "a,b,y\n1,,1\n2,1,2\n3,1,3\n4,1,4\n", "too_many_missing", `"b"`},
		{"code for missing", "a,y\n" + numbered("#,30#\n", 9) + "1,-99.99\n", "missing_code", "missing=-99.99"},
		{"identifiers alone", "a,y\n" + numbered("A-#,1\n", 20), "identifier_column", "A-1"},
		{"too many levels", "a,y\n" + numbered("A-#,1\nA-#,2\n", gp.MaxLevels+1), "too_many_levels", "10000"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, _, err := train(c.file, "")
			wantError(t, err, c.code, c.phrase)
		})
	}
}

func TestABadCellHasItsLineAndColumn(t *testing.T) {
	_, _, err := train("# note\nTitle\n\nb,a,y\n\"two\nlines\",1,1\n\n"+numbered("p,#.5,1\n", 3000)+"p,3O.5,1\n", "")
	if fault := wantError(t, err, "invalid_number", `"3O.5"`); fault.Line != 3008 || fault.Column != "a" {
		t.Errorf("got line %d, column %s", fault.Line, fault.Column)
	}
}

func TestALevelGoesWithItsRows(t *testing.T) {
	data := mustTrain(t, "s,y\nlost,\nb,1\na,2\n", "")
	if show(data) != "s:c,y|b,1|a,2" || len(data.Inputs[0].Levels) != 2 {
		t.Errorf("got %+v", data)
	}
}

func TestPointsHaveNoTarget(t *testing.T) {
	r, _ := parse("d,a\n1970-01-03,4\n", "")
	inputs, x, err := r.X.Points(r.Options)
	if err != nil || inputs[0].Type != gp.Time || !slices.Equal(x.Values, []float64{2, 4}) {
		t.Errorf("got %v, %v, %v", inputs, x, err)
	}
}
