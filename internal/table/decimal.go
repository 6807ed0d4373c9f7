package table

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"gpserver/internal/model/gp"
)

// readNumbers converts a column whose numbers are not all plain.
func (r *reader) readNumbers(c *column) error {
	mark, err := r.chooseMark(c)
	if err != nil {
		return err
	}
	var currency rune
	inPercent := strings.Contains(c.Name, "%") || hasWord(c.Name, "pct", "percent", "percentage")
	firstPercent, firstBare := -1, -1
	for row, cell := range c.text.all() {
		if r.isMissing(cell) {
			c.set(row, math.NaN())
			continue
		}
		if inPercent {
			cell = strings.TrimSuffix(cell, "%")
		}
		value, ok := parseNumber(cell, mark)
		if !ok {
			return r.badNumber(c, row, mark)
		}
		if at := strings.IndexFunc(cell, isCurrency); at >= 0 {
			sign, _ := utf8.DecodeRuneInString(cell[at:])
			if currency != 0 && sign != currency {
				return r.badCell(c, row, "invalid_number", fmt.Sprintf("in %c, as the cells above are", currency), "convert them to one currency")
			}
			currency = sign
		}
		switch isPercent := strings.Contains(cell, "%"); {
		case isPercent && firstPercent < 0:
			firstPercent = row
		case !isPercent && firstBare < 0 && value != 0:
			firstBare = row
		}
		c.set(row, value)
	}
	return r.checkPercentages(c, firstPercent, firstBare)
}

// checkPercentages takes the first rows with and without a per cent sign, or -1.
func (r *reader) checkPercentages(c *column, firstPercent, firstBare int) error {
	switch {
	case firstPercent < 0:
	case firstBare >= 0:
		return r.cellErrorf(firstBare, c.index, "ambiguous_number", "%s has no per cent sign, but %s has one; write them alike",
			gp.Quote(c.text.at(firstBare)), gp.Quote(c.text.at(firstPercent)))
	default:
		r.warnf("percentages", "column %s holds percentages, which are read as fractions: 15%% is 0.15", gp.Quote(c.Name))
	}
	return nil
}

func (r *reader) badNumber(c *column, row int, mark byte) error {
	cell, wanted, fix := c.text.at(row), "a number", "correct it"
	_, isTime := parseStamp(cell)
	switch {
	case overflows(cell):
		wanted = "a finite number"
	case isNumber(cell) && mark == ',':
		wanted = "a number with a decimal comma, as this table is read"
	case isNumber(cell):
		wanted = "a number with a decimal point, as this table is read"
	case c == r.target && (isTime || r.tally(c).numbers == 0):
		fix = "this column is the target, and the option target chooses another"
	case !c.isLabel && c.inferred:
		fix = "correct it, or give types=" + asOption(c.Name) + ":category if the column holds labels"
	}
	return r.badCell(c, row, "invalid_number", wanted, fix)
}

// chooseMark returns a column's decimal mark: the table's, else the one that its own cells need.
func (r *reader) chooseMark(c *column) (byte, error) {
	if r.style.mark != 0 {
		return r.style.mark, nil
	}
	const enough = 25
	var votes markVotes
	ambiguous, hasHundreds := -1, false
	for row, cell := range c.text.all() {
		if votes.add(cell) && ambiguous < 0 && (r.style.doubtPoints || strings.Contains(cell, ",")) {
			ambiguous = row
		}
		if digits, rest := cutDigits(strings.TrimLeftFunc(cell, isCurrency)); len(digits) == 3 && rest == "" {
			hasHundreds = true
		}
		if votes.point+votes.comma == enough {
			break
		}
	}
	switch {
	case votes.winner() != 0:
		return votes.winner(), nil
	case ambiguous < 0, hasHundreds && r.style.commaDelimited: // 987 beside "1,234", in a file whose commas are no decimal marks
		return '.', nil
	}
	return 0, r.cellErrorf(ambiguous, c.index, "ambiguous_number",
		"%s could have a decimal mark or a thousands separator, and no other number tells; give decimal=point or decimal=comma", gp.Quote(c.text.at(ambiguous)))
}
