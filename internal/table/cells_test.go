package table

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
)

func TestNumberSpellings(t *testing.T) {
	for _, c := range []struct {
		cell string
		mark byte
		want float64
	}{
		{"1.5E+3", '.', 1500}, {"1.5D+03", '.', 1500}, {".5", '.', 0.5}, {"+5.", '.', 5}, {"1,234,567.5", '.', 1234567.5}, {"12,34,567", '.', 1234567},
		{"1'234.5", '.', 1234.5}, {"1\u202f234,5", ',', 1234.5}, {"1.234,5 €", ',', 1234.5}, {"1,5e-3", ',', 0.0015},
		{"−2", '.', -2}, {"2-", '.', -2}, {"($2.50)", '.', -2.5}, {"-$2", '.', -2}, {"$-2", '.', -2}, {"12.3 %", '.', 0.123},
	} {
		if got, ok := parseNumber(c.cell, c.mark); !ok || got != c.want {
			t.Errorf("%s: got %g, %t", c.cell, got, ok)
		}
	}
	for _, cell := range []string{"", "-", "$", ".", "e5", "1e", "--2", "1,2", "0,123", "1234,567", "1,23", "1.2.3", "1 2", "0x10", "-0x1p2", "1_000", "inf", "-Inf", "NaN", "1e999", "1-2"} {
		_, plain := plainNumber(cell)
		if got, ok := parseNumber(cell, '.'); ok || plain {
			t.Errorf("%q is no number, but got %g, and %t as a plain one", cell, got, plain)
		}
	}
}

func TestBothNumberParsersAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		want := random.NormFloat64() * random.ExpFloat64() * 1e4
		cell := strconv.FormatFloat(want, "efg"[random.IntN(3)], -1, 64)
		plain, _ := plainNumber(cell)
		if dressed, _ := parseNumber(cell, '.'); plain != want || dressed != want {
			t.Fatalf("%s: got %g and %g", cell, plain, dressed)
		}
	}
}

func TestTimeSpellings(t *testing.T) {
	for want, cells := range map[string][]string{
		"2024-03-25T00:00:00Z": {
			"2024-03-25", "2024/3/25", "2024.03.25", "25/03/2024", "3/25/24", "25.3.2024", "25-03-2024", "25 March 2024", "25-Mar-24", "25MAR2024",
			"Mar 25, 2024", "Monday, March 25th, 2024", "2024-Mar-25", "2024-W13", "2024-03-24T24:00", "3/25/2024 12:00 AM",
		},
		"2024-04-01T00:00:00Z": {"2024-04", "4/2024", "April 2024", "Apr-24", "2024-Q2", "Q2 2024", "2024M04"},
		"2024-03-25T21:30:00Z": {
			"2024-03-25T21:30", "2024-03-25 21:30:00 UTC", "2024-03-25T21:30:00.000Z", "20240325T213000Z", "2024-03-26T03:00:00+05:30",
			"2024-03-25 16:30:00-0500", "2024-03-25T22:30+01", "3/25/2024 9:30 PM", "Mon, 25 Mar 2024 21:30:00 GMT", "2024-03-25T22:30:00 01:00",
		},
		"2024-03-25T21:30:05.123Z":    {"2024-03-25T21:30:05,123"},
		"2024-03-25T21:30:05.000001Z": {"2024-03-25T21:30:05.000001"},
		"1749-12-31T23:59:59Z":        {"1749-12-31 23:59:59"},
	} {
		for _, cell := range cells {
			data, _, err := train("t;y\n"+cell+";1\n", "")
			if err != nil || data.Inputs[0].Type != "time" || timeOf(data.X.Values[0]).Format(time.RFC3339Nano) != want {
				t.Errorf("%s: got %s, %v", cell, show(data), err)
			}
		}
	}
}

func TestTimesComeBackAsTheyWent(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		want := time.UnixMilli(random.Int64N(1e13) - 5e12).UTC()
		s, _ := parseStamp(want.Format(time.RFC3339Nano))
		if days, _ := s.days(yearFirst); !timeOf(days).Equal(want) {
			t.Fatalf("got %v, want %v", timeOf(days), want)
		}
	}
}
