package table

import (
	"slices"
	"strings"
)

// layout says which of a sample's rows is the header, and where the data starts.
type layout struct {
	sample
	kinds  []cellKind // of each column
	header *sampleRow // nil if there is none
	first  int        // the first row of data, which may be past the sample's end
}

// fit counts a row's cells that are, and are not, the numbers or times that their columns hold.
func (l layout) fit(row sampleRow) (fitting, misfitting int) {
	for j, kind := range row.kinds[:min(len(row.kinds), l.width)] {
		switch {
		case l.kinds[j] != numberKind && l.kinds[j] != timeKind, kind == missingKind:
		case kind == l.kinds[j]:
			fitting++
		default:
			misfitting++
		}
	}
	return fitting, misfitting
}

func (l layout) isData(row sampleRow) bool {
	fitting, misfitting := l.fit(row)
	return fitting > 0 && misfitting == 0 && len(row.cells) >= l.width
}

// couldBeHeader reports whether a row has names where the data has values, and a cell above every column but an index.
func (l layout) couldBeHeader(row sampleRow) bool {
	fitting, misfitting := l.fit(row)
	named := len(row.filled())
	return fitting == 0 && misfitting > 0 && !l.isRemark(row) && l.spans(row) && (named > 1 || l.usedWidth() == 1 || l.usedWidth() == 2 && row.cells[0] == "")
}

// isRemark reports whether a row is a comment in the style of another program, and does not name the columns.
func (l layout) isRemark(row sampleRow) bool {
	first := row.cells[0]
	if l.delimiter == ' ' && first == "%" || strings.HasPrefix(first, "//") {
		return true
	}
	return len(row.cells) != l.width && (strings.HasPrefix(first, "#") || strings.HasPrefix(first, "%"))
}

func (l layout) spans(row sampleRow) bool {
	return len(row.cells) >= l.usedWidth() && len(row.filled()) <= l.width
}

// usedWidth leaves out the empty columns at the right.
func (l layout) usedWidth() int {
	for j := l.width; j > 0; j-- {
		if l.kinds[j-1] != missingKind {
			return j
		}
	}
	return l.width
}

// firstData returns the first sound row of data, or -1. It passes over export details such as Rows,144
// when the header of a longer table follows them.
func (l layout) firstData() int {
	const mostDetails = 3
	first := slices.IndexFunc(l.rows, l.isData)
	for at, details := first+1, 1; first >= 0 && at < len(l.rows) && details <= mostDetails; at++ {
		row, below := l.rows[at], l.rows[at+1:]
		if l.isData(row) {
			details++
		}
		isRepeat := slices.ContainsFunc(l.rows[:first], func(above sampleRow) bool { return slices.Equal(above.cells, row.cells) })
		isAnnounced := row.afterBlank || !slices.ContainsFunc(l.rows[:first], l.couldBeHeader)
		if isAnnounced && l.couldBeHeader(row) && !l.resemblesData(at) && !isRepeat && len(below) > details && l.isData(below[0]) {
			return at + 1
		}
	}
	if first < 0 {
		return slices.IndexFunc(l.rows, func(row sampleRow) bool { fitting, _ := l.fit(row); return fitting > 0 && len(row.cells) == l.width })
	}
	return first
}

// numberStyle looks for the decimal mark in the columns of numbers.
func (l layout) numberStyle(decimal byte) numberStyle {
	if decimal != 0 {
		return numberStyle{mark: decimal, doubtPoints: decimal == ','}
	}
	marks := map[byte]bool{}
	for j, kind := range l.kinds {
		var votes markVotes
		for _, row := range l.rows[l.first:] {
			if kind == numberKind && j < len(row.cells) {
				votes.add(row.cells[j])
			}
		}
		marks[votes.winner()] = true
	}
	switch {
	case marks['.'] && !marks[',']:
		return numberStyle{mark: '.'}
	case marks[','] && !marks['.']:
		return numberStyle{mark: ',', doubtPoints: true}
	}
	return numberStyle{doubtPoints: marks[','] || l.delimiter == ';', commaDelimited: l.delimiter == ',' && !marks[',']}
}
