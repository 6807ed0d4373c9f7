package table

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gpserver/internal/model/gp"
)

const (
	salesRows = "2024-01-13,north,1.5,1200\n2024-01-14,south,2.25,980\n2024-02-01,north,-3,1010.5\n"
	salesCSV  = "day,shop,größe,units\n" + salesRows
	salesRead = "day:t,shop:c,größe:n,units|2024-01-13,north,1.5,1200|2024-01-14,south,2.25,980|2024-02-01,north,-3,1010.5"
)

func sales(replacements ...string) string {
	return strings.NewReplacer(replacements...).Replace(salesCSV)
}

func savedForms() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sales(",", "\t", "\n", "\r\n"))
	return map[string]string{
		"clean":                 salesCSV,
		"byte-order mark":       "\ufeff" + salesCSV,
		"utf-16":                utf16,
		"crlf":                  sales("\n", "\r\n"),
		"cr":                    sales("\n", "\r"),
		"no last newline":       strings.TrimSpace(salesCSV),
		"semicolons":            sales(",", ";"),
		"decimal commas":        sales(",", ";", ".", ","),
		"quoted decimal commas": sales("1.5", `"1,5"`, "2.25", `"2,25"`, "1010.5", `"1.010,5"`, "1200", "1.200"),
		"tabs":                  sales(",", "\t"),
		"spaces":                sales(",", "   ", "\n", " \n  "),
		"spaces and tabs":       sales("h,", "h\t\t", ",", " \t"),
		"padded cells":          sales(",", " , "),
		"quotes":                strings.TrimSuffix(`"`+sales(",", `", "`, "\n", "\" \n\""), `"`),
		"first name quoted":     sales("day,", `"day",`),
		"first column quoted":   sales("day,", `"day";`, "2024", `"2024`, ",north,", `";north;`, ",south,", `";south;`, ",", ";"),
		"markdown":              "| " + strings.TrimSuffix(sales(",", " | ", "units\n", "units |\n|---|:--|--:|---|\n| ", "\n", " |\n| "), "| "),
		"code fence":            "```csv\n" + salesCSV + "```\n",
		"sep line":              "sep=;\n" + sales(",", ";"),
		"title":                 "Sales report\n" + salesCSV,
		"padded title":          "Sales report,,,\n,,,\n" + salesCSV,
		"title with commas":     "Sales, by day, 2024\n\n" + salesCSV,
		"export details":        "Exported,2024-03-01\nRows,3\n\n" + salesCSV,
		"group row":             "When,,What,What\n" + salesCSV,
		"units row":             "day,shop,größe,units\n,,(cm),[kg]\n" + salesRows,
		"comments":              "# the \"best\", \"ever\n#\n" + sales("980\n", "980\n# checked\n") + "# end\n",
		"commented header":      "# " + salesCSV,
		"hash on header":        "#" + salesCSV,
		"footer":                salesCSV + "\nSource: tills, 2024\nChecked\n",
		"adjacent footer":       salesCSV + "(3 rows)\n",
		"totals":                salesCSV + "Total,,0.75,3190.5\n",
		"totals in a category":  salesCSV + ",Total,0.75,3190.5\n",
		"empty rows":            "\n" + sales("980\n", "980\n\n  \n,,,\n") + ",,,\n\n",
		"empty columns":         sales(",", ",,", "\n", ",,\n"),
		"comma after each row":  "day,shop,größe,units\n" + strings.ReplaceAll(salesRows, "\n", ",\n"),
		"note in the margin":    sales("980\n", "980,,check\n", "\n", ",,\n"),
		"pandas index":          "," + sales("2024-01-13", "7,2024-01-13", "2024-01-14", "2,2024-01-14", "2024-02", "40,2024-02"),
		"r row names":           sales(",", " ", "2024-01-13", `"1" 2024-01-13`, "2024-01-14", `"2" 2024-01-14`, "2024-02", `"3" 2024-02`),
		"joined files":          sales("980\n", "980\nday,shop,größe,units\n"),
		"thousands":             sales("1200", `"1,200"`, "1010.5", `"$1,010.50"`, "-3", "(3)"),
		"day first":             sales("2024-01-13", "13.01.2024", "2024-01-14", "14.01.2024", "2024-02-01", "01.02.2024"),
		"month first":           sales("2024-01-13", "1/13/24", "2024-01-14", "1/14/24", "2024-02-01", "2/1/24"),
		"compact dates":         sales("2024-01-", "202401", "2024-02-", "202402"),
		"letter case of levels": sales("north,-3", "North,-3"),
	}
}

func TestSavedFormsGiveTheCleanResult(t *testing.T) {
	for name, file := range savedForms() {
		t.Run(name, func(t *testing.T) {
			if got := show(mustTrain(t, file, "")); got != salesRead {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestFilesAreRead(t *testing.T) {
	wantRead(t, []readCase{
		{"no header", "1 2 3\n4 5 6\n", "", "x1:n,x2:n,y|1,2,3|4,5,6"},
		{"no header, with text", "a,1\nb,2\n", "", "x1:c,y|a,1|b,2"},
		{"no header, with a title", "Run 4\n\n1,2\n3,4\n", "", "x1:n,y|1,2|3,4"},
		{"no header, with decimal commas", "1,5;2,5\n3,5;4\n", "", "x1:n,y|1.5,2.5|3.5,4"},
		{"spaces with decimal commas", "a b\n1,5 2,5\n3,5 4,5\n", "", "a:n,b|1.5,2.5|3.5,4.5"},
		{"no header, with a gap in the first row", ",NA,1\n" + numbered("#,#,2\n", 5), "inputs=1", "x1:n,y|1,2|2,2|3,2|4,2|5,2"},
		{"columns by number", "1,2,3\n4,5,6\n", "target=1&inputs=3", "x3:n,x1|3,1|6,4"},
		{"numbers as names", "400,410\n1,2\n", "header=true", "400:n,410|1,2"},
		{"pandas numbers as names", "0,1,2\n0.5,1.5,2.5\n", "", "0:n,1:n,2|0.5,1.5,2.5"},
		{"header on a given line", "a,b\nm,kg\n1,2\n", "header=1", "a:n,b|1,2"},
		{"title declared", "Run\n1,2\n", "header=false", "x1:n,y|1,2"},
		{"details that look like rows", "Rows,3\n\nshop,y\na,1\nb,2\na,3\n", "", "shop:c,y|a,1|b,2|a,3"},
		{"a value after seconds", "2024-01-01 10:00:00,5\n2024-01-01 11:00:00,6\n", "", "x1:t,y|2024-01-01T10:00:00Z,5|2024-01-01T11:00:00Z,6"},
		{"a value after a month", "2024-01 5\n2024-02 6\n", "", "x1:t,y|2024-01-01,5|2024-02-01,6"},
		{"year, month and value", "2024, 1, 5\n2024, 2, 6\n", "", "x1:n,x2:n,y|2024,1,5|2024,2,6"},
		{"years as names", "shop,2023,2024\nn,1,2\ns,3,4\n", "", "shop:c,2023:n,2024|n,1,2|s,3,4"},
		{"a title that looks like a row", "Sales, 2024\nshop,y\nn,1\ns,2\nn,3\n", "", "shop:c,y|n,1|s,2|n,3"},
		{"other programs' comments", "% from a run\n% more\n1 2\n#checked\n3 4\n\x1a", "", "x1:n,y|1,2|3,4"},
		{"a sentence below spaces", "a b y\n1 2 3\n4 5 6\nEnd of file\n2 rows in all\n", "", "a:n,b:n,y|1,2,3|4,5,6"},
		{"notes below a category", "a,y\np,1\nq,2\nEND\n\nMade by,Bob\n", "", "a:c,y|p,1|q,2"},
		{"a total and an average", "a,y\np,1\nq,3\nTotal,4\nAverage,2\n", "", "a:c,y|p,1|q,3"},
		{"a total with no label", "a,y\np,2\nq,3\np,4\n,9\n", "", "a:c,y|p,2|q,3|p,4"},
		{"unnamed dates", ",y\n2024-01-01,1\n2024-01-02,2\n", "", "x1:t,y|2024-01-01,1|2024-01-02,2"},
		{"unnamed years", ",y\n1990,1\n1991,2\n", "", "x1:n,y|1990,1|1991,2"},
		{"rows that start with a hash", "a,y\n#1,1\n#2,2\n#1,3\n", "", "a:c,y|#1,1|#2,2|#1,3"},
		{"a level named Total", "a,y\nTotal,1\nShell,2\nTotal,3\n", "", "a:c,y|Total,1|Shell,2|Total,3"},
		{"a last level named Average", "a,y\nGood,1\nAverage,2\n", "", "a:c,y|Good,1|Average,2"},
		{"cells of several lines", "y,a\n1,\"p,\nq\"\n2,\"r\ns t\"\n", "target=y", "a:c,y|\"p,|q\",1|\"r|s t\",2"},
		{"a bare quote", "a,y\n5\" pipe,1\nrod,2\n", "", `a:c,y|"5"" pipe",1|rod,2`},
		{"semicolons within cells", "a,y\np;q,1\nr;s,2\n", "", "a:c,y|p;q,1|r;s,2"},
		{"spaces within cells", "a b\ty\n1 200\t1\n2 400\t2\n", "", "a b:n,y|1200,1|2400,2"},
		{"a given delimiter", "a:y\n1:2\n", "delimiter=:", "a:n,y|1,2"},
		{"a given decimal mark", "a;y\n1.234;1\n", "decimal=comma", "a:n,y|1234,1"},
		{"a given encoding", "gr\xf6\xdfe,y\n1,2\n", "encoding=windows-1252", "größe:n,y|1,2"},
		{"names in any case", "Unit Price,b,Y\n1,2,3\n", "target=y&inputs=unit_price", "Unit Price:n,Y|1,3"},
		{"noise in the last column", "a,y,v\n1,2,0.5\n", "noise_column=v", "a:n,y,noise|1,2,0.5"},
	})
}

func TestFilesAreRefusedWithTheirCause(t *testing.T) {
	for _, c := range []struct{ name, file, options, code, phrase string }{
		{"empty", " \n", "", "no_rows", "empty"},
		{"header alone", "a,y\n", "", "no_rows", "header but no rows"},
		{"one column", "a\n1\n2\n", "", "no_inputs", "delimiter"},
		{"short row", "a,b,y\n1,2,3\n4,5\n6,7,8\n", "", "ragged_row", "line 3"},
		{"cut-off last row", salesCSV + "2024-02-02,nor", "", "ragged_row", "line 5"},
		{"cut-off last word", "a,b,y\np,1,2\nq,3,4\np", "", "ragged_row", "line 4"},
		{"long row", "# note\n\na,y\n1,2\n3,4,5\n6,7\n", "", "ragged_row", "line 5"},
		{"unquoted decimal commas", "a,y\n1,5,2,5\n3,5,4,5\n", "", "ragged_header", "decimal"},
		{"times split at a space", "when y\n2024-01-01 10:00 1\n2024-01-02 11:00 2\n", "", "ragged_header", "line 1"},
		{"open quote", "y,a\n1,p\n2,\"q\n3,r\n4,s\n", "target=y", "open_quote", "line 3"},
		{"two headers", "a,y\nm,kg\n1,2\n", "", "ambiguous_header", "header=1 or header=2"},
		{"faulty first row", "shop,y\nnorth,l2\nsouth,2\nnorth,3\n", "", "invalid_number", `line 2, column "y": "l2"`},
		{"faulty row below a given header", "shop,y\neast,1O\nsouth,2\n", "header=1", "invalid_number", "1O"},
		{"faulty last row", "a,y\n1,2\n2,3\nl,4\n", "", "invalid_number", "line 4"},
		{"partly numeric header", "a,400\n1,2\n3,4\n", "", "invalid_number", "header=true"},
		{"same name twice", "a,a,y\n1,2,3\n", "", "duplicate_column", `"a"`},
		{"unknown column", salesCSV, "target=unit", "unknown_column", `"units"`},
		{"target as input", salesCSV, "inputs=day,units", "duplicate_column", "twice"},
		{"unknown type", salesCSV, "types=shop:word", "invalid_option", "name:category"},
		{"unknown date format", salesCSV, "date_format=american", "invalid_option", "mdy"},
		{"unknown delimiter", salesCSV, "delimiter=ab", "invalid_option", "semicolon"},
		{"not utf-8", "a,y\n1,2\n\xe9,3\n", "", "not_utf8", "line 3"},
		{"workbook", "PK\x03\x04\x14", "", "not_csv", ".xlsx"},
		{"json", `{"y": [1]}`, "", "not_csv", "JSON"},
		{"missing @", "my sales.csv", "", "file_name", "data=@my sales.csv"},
		{"curl -d", sales("\n", ""), "", "lost_newlines", "--data-binary"},
		{"curl -d, with text first", "shop,unitsnorth,12south,15", "", "lost_newlines", "--data-binary"},
		{"curl -d, with no header", "1.5,2.53.5,4.55.5,6.5", "", "lost_newlines", "--data-binary"},
		{"too many inputs", numbered("c#,", gp.MaxInputs+1) + "y\n" + numbered("#,", gp.MaxInputs+1) + "1\n", "", "too_many_inputs", "256"},
		{"too many rows", "a,y\n" + strings.Repeat("1,2\n", gp.MaxRows+1), "", "too_many_rows", "2000000"},
		{"endless row", "a,y\n1,2\n" + strings.Repeat("1,", maxRowBytes), "", "row_too_long", "line 3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, _, err := train(c.file, c.options)
			wantError(t, err, c.code, c.phrase)
		})
	}
}

func TestALargeFileKeepsItsOrder(t *testing.T) {
	const rows = 30_000
	file := "a,b,y\n" + numbered("#,1#,#.5\n", rows) + "0,\"1,000\",0\n"
	data := mustTrain(t, file, "")
	for i, y := range data.Y[:rows] {
		if data.X.Row(i)[0] != float64(i+1) || y != float64(i)+1.5 {
			t.Fatalf("row %d is %v, %g", i, data.X.Row(i), y)
		}
	}
	if data.X.Row(0)[1] != 11 || data.X.Row(rows)[1] != 1000 {
		t.Errorf("got %v first and %v last", data.X.Row(0), data.X.Row(rows))
	}
	_, _, err := train(file+"1,2\n3,4,5\n", "")
	wantError(t, err, "ragged_row", "line 30003")
}

func TestSlipsInPlaceOfJSON(t *testing.T) {
	for body, code := range map[string]string{
		sales("\n", ""):  "lost_newlines",
		salesCSV:         "unlabelled_table",
		"sales.csv":      "file_name",
		"data=@a.csv":    "file_name",
		"fit.json":       "file_name",
		"PK\x03\x04\x14": "not_csv",
		"\x1f\x8b\x08":   "not_csv",
	} {
		wantError(t, Slip([]byte(body)), code, "curl")
	}
	for _, body := range []string{"", `{"x": [1, 2`, "[1,2]", "nonsense"} {
		if err := Slip([]byte(body)); err != nil {
			t.Errorf("%q is faulty JSON, but got %v", body, err)
		}
	}
}
