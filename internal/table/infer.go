package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"gpserver/internal/model/gp"
)

// cellKind is what a cell looks like on its own.
type cellKind int

const (
	missingKind cellKind = iota
	numberKind
	timeKind
	textKind
)

func kindOf(cell string) cellKind {
	switch {
	case spellsMissing(cell):
		return missingKind
	case isNumber(cell), overflows(cell):
		return numberKind
	}
	if _, ok := dateOf(cell); ok {
		return timeKind
	}
	return textKind
}

// overflows reports whether cell is infinite, or too large for a float64.
func overflows(cell string) bool {
	value, _ := strconv.ParseFloat(cell, 64)
	return math.IsInf(value, 0)
}

// tally counts the kinds of cell in a column.
type tally struct {
	numbers, times, texts int
	withYear              int // texts that hold one
	realTimes             int // those that the calendar has
	distinct              [textKind + 1]map[string]bool
	withUnit              map[string]int // texts such as 12 kg, by their unit
}

// tally looks at up to about a thousand cells that hold something, spread over the column.
func (r *reader) tally(c *column) tally {
	t := tally{withUnit: map[string]int{}, distinct: [...]map[string]bool{{}, {}, {}, {}}}
	step, next := 1+r.count/1000, 0
	for row, cell := range c.text.all() {
		if row < next || cell == nullCell || r.isMissing(cell) {
			continue
		}
		next = row + step
		kind := kindOf(cell)
		if _, ok := r.format.byPattern(cell); ok && kind == textKind {
			kind = timeKind
			t.realTimes++
		}
		t.add(kind, cell)
	}
	return t
}

func (t *tally) add(kind cellKind, cell string) {
	t.distinct[kind][cell] = true
	switch kind {
	case numberKind:
		t.numbers++
	case timeKind:
		t.times++
		if s, ok := dateOf(cell); ok && s.inCalendar() {
			t.realTimes++
		}
	default:
		t.texts++
		if holdsYear.MatchString(cell) {
			t.withYear++
		}
		if number := strings.TrimRightFunc(cell, isUnitLetter); len(number) < len(cell) && isNumber(strings.TrimSpace(number)) {
			t.withUnit[cell[len(number):]]++
		}
	}
}

var holdsYear = regexp.MustCompile(`\b(19|20)\d\d\b`)

func isUnitLetter(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune("°/²³", r) }

// outweighsText reports whether count cells of one kind make the column's text a fault, and not its nature:
// they are as many, or they vary as measurements do while the text does not.
func (t *tally) outweighsText(kind cellKind, count int) bool {
	kinds := len(t.distinct[kind])
	return count > 0 && count >= t.texts || kinds >= 10 && kinds >= 3*len(t.distinct[textKind])
}

// inferType decides by what most cells are, so that a mistyped one is an error and makes no category.
func (r *reader) inferType(c *column) (gp.Type, error) {
	c.inferred = true
	if c.text == nil {
		return r.inferPlain(c), nil
	}
	t := r.tally(c)
	switch {
	case t.times > t.numbers && 2*t.realTimes >= t.times && t.outweighsText(timeKind, t.times):
		return gp.Time, nil
	case t.numbers >= t.times && t.outweighsText(numberKind, t.numbers), t.numbers+t.times+t.texts == 0:
		return gp.Number, nil
	}
	if 2*t.withYear > t.texts && hasWord(c.Name, "date", "datetime", "timestamp", "time", "datum", "fecha") {
		return gp.Time, nil // in a spelling that needs date_format
	}
	for unit, count := range t.withUnit {
		if 2*count > t.texts && len(t.distinct[textKind]) > 2 {
			return "", r.columnErrorf(c.index, "numbers_with_units", "holds numbers with the unit %s; remove it, or give types=%s:category if they are labels",
				gp.Quote(unit), asOption(c.Name))
		}
	}
	return gp.Category, nil
}

// inferPlain finds dates such as 20240131 in a column of plain numbers whose name speaks of dates.
// As numbers, they would jump at the end of each month.
func (r *reader) inferPlain(c *column) gp.Type {
	if !hasWord(c.Name, "date", "day", "datum", "time", "ds", "dt", "yyyymmdd") {
		return gp.Number
	}
	days := func(value float64) (float64, bool) {
		days, ok := compactDate(int(value)).days(yearFirst)
		return days, ok && value == float64(int(value)) && value > 1700_00_00 && value < 2200_00_00
	}
	for row := range r.count {
		if _, ok := days(c.at(row)); !ok && !c.isMissing(row) {
			return gp.Number
		}
	}
	for row := range r.count {
		if !c.isMissing(row) {
			value, _ := days(c.at(row))
			c.set(row, value)
		}
	}
	return gp.Time
}
