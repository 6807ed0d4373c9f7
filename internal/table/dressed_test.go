package table

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// randomRows returns a header and rows of mixed types, whose last column is the target.
func randomRows(random *rand.Rand) [][]string {
	makers := []func(row int) string{
		func(int) string { return fmt.Sprint(random.IntN(2000) - 500) },
		func(int) string { return fmt.Sprintf("%.2f", 100*random.NormFloat64()) },
		func(row int) string { return time.Unix(1.7e9+int64(row)*secondsPerDay, 0).UTC().Format(time.DateOnly) },
		func(row int) string { return time.Unix(1.7e9+int64(row)*1000, 0).UTC().Format(time.DateTime) },
		func(int) string { return []string{"north", "South Side", "Shop 12", "a, b", "p;q"}[random.IntN(5)] },
	}
	rows, width := make([][]string, 4+random.IntN(12)), 2+random.IntN(4)
	for j := range width {
		maker := makers[random.IntN(len(makers))]
		if j == width-1 {
			maker = makers[random.IntN(2)]
		}
		rows[0] = append(rows[0], []string{"when", "unit price", "size, net", "kind", "sold"}[j])
		for i := 1; i < len(rows); i++ {
			rows[i] = append(rows[i], maker(i))
		}
	}
	return rows
}

// dress adds, at random, what people and programs put around a table.
func dress(random *rand.Rand, rows [][]string, delimiter rune) [][]string {
	sometimes := func() bool { return random.IntN(4) == 0 }
	width, decimalCommas, index := len(rows[0]), delimiter == ';' && sometimes(), delimiter != ' ' && sometimes()
	var dressed [][]string
	for i, row := range rows {
		row = slices.Clone(row)
		for j := range row {
			if decimalCommas {
				row[j] = strings.ReplaceAll(row[j], ".", ",")
			}
		}
		if index {
			row = slices.Insert(row, 0, strings.TrimPrefix(fmt.Sprint(i-1), "-1"))
		}
		if dressed = append(dressed, row); random.IntN(20) == 0 {
			dressed = append(dressed, nil)
		}
	}
	padded := delimiter != ' ' && sometimes()
	line := func(text string) []string {
		if padded {
			return append([]string{text}, make([]string, width-1)...)
		}
		return []string{text}
	}
	for _, notes := range [][]string{{"Sales report"}, {"Sales in 2024", ""}, {"Exported: 2024-03-01", "By: tills", ""}} {
		for i := len(notes) - 1; i >= 0 && sometimes(); i-- {
			dressed = slices.Insert(dressed, 0, line(notes[i]))
		}
	}
	if sometimes() {
		dressed = append(dressed, nil)
	}
	if sometimes() {
		dressed = append(dressed, line("Source: tills, 2024"))
	}
	return dressed
}

func writeAll(rows [][]string, delimiter rune, crlf bool) string {
	var file strings.Builder
	w := csv.NewWriter(&file)
	w.Comma, w.UseCRLF = delimiter, crlf
	_ = w.WriteAll(rows)
	return file.String()
}

func TestDressedTablesGiveTheCleanResult(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 1000 {
		rows, delimiter := randomRows(random), rune(",;\t| "[random.IntN(5)])
		want := show(mustTrain(t, writeAll(rows, ',', false), "delimiter=comma&header=1"))
		file := writeAll(dress(random, rows, delimiter), delimiter, random.IntN(2) == 0)
		if data, _, err := train(file, ""); err != nil || show(data) != want {
			t.Errorf("%q: got %s, %v", file, show(data), err)
		}
	}
}
