package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gpserver/internal/model/gp"
)

// findLayout finds the header, which is the nearest row above the data that could be one.
func findLayout(s sample, p preamble, option int) (layout, error) {
	l := layout{sample: s, kinds: s.columnKinds()}
	if option > 0 {
		return l.headerAtLine(option, p)
	}
	data := l.firstData()
	if data < 0 { // all is text, so only the widths tell
		at := max(0, slices.IndexFunc(l.rows, func(row sampleRow) bool { return len(row.cells) == l.width && len(row.filled()) >= min(2, l.width) }))
		if l.first = at; option == headerAbsent {
			return l, nil
		}
		return l.headerAt(at), nil
	}
	for at := data - 1; at >= 0 && option != headerAbsent; at-- {
		if l.couldBeHeader(l.rows[at]) {
			return l.chooseHeader(at)
		}
	}
	return l.findOddHeader(data, p, option)
}

// findOddHeader looks further where no row above the data is a header of the usual kind.
func (l layout) findOddHeader(data int, p preamble, option int) (layout, error) {
	for l.first = data; l.first > 0 && l.couldBeData(l.rows[l.first-1], option); {
		l.first--
	}
	switch {
	case option == headerAbsent:
		return l, nil
	case l.first > 0 && l.headsRowNames(l.rows[l.first-1]):
		l.header = &l.rows[l.first-1]
		l.header.cells = slices.Insert(l.header.cells, 0, "")
		return l, nil
	case option == headerPresent, l.countsColumns(), l.countsYears():
		return l.headerAt(l.first), nil
	case l.first > 0 && !l.isRemark(l.rows[l.first-1]) && (!l.rows[l.first].afterBlank || l.delimiter != ' ' && len(l.rows[l.first-1].filled()) > 1):
		above := l.rows[l.first-1]
		return l, lineErrorf(above.line, gp.Invalid, "ragged_header", "has %s, but the rows below it have %d; correct it, give delimiter or decimal "+
			"if the rows are split wrongly, or give header=false if it is a title", plural(len(above.filled()), "name"), l.width)
	}
	if row, ok := l.commentRow(p); ok && l.first == 0 && len(row.cells) == l.width && l.couldBeHeader(row) {
		l.header = &row
	}
	return l, nil
}

// couldBeData reports whether a row above the first sound one is a faulty row, and not a title.
func (l layout) couldBeData(row sampleRow, option int) bool {
	fitting, _ := l.fit(row)
	if l.isRemark(row) {
		return false
	}
	return fitting > 0 && (len(row.cells) == l.width || option == headerAbsent) ||
		len(row.cells) == l.width && (len(row.filled()) > 1 || l.width == 1)
}

// chooseHeader decides between a row that could be the header and those like it just above.
func (l layout) chooseHeader(at int) (layout, error) {
	row := l.rows[at]
	for above := at - 1; above >= 0 && !l.rows[above+1].afterBlank; above-- {
		rival := l.rows[above]
		switch {
		case !l.couldBeHeader(rival), strings.HasSuffix(rival.cells[0], ":"), slices.Equal(rival.cells, row.cells):
		case above == at-1 && isUnits(row):
			l.header, l.first = &l.rows[above], at+1
			return l, nil
		case l.resemblesData(at):
			return l.chooseHeader(above)
		case countDistinct(rival.filled()) >= countDistinct(row.filled()):
			return l, lineErrorf(row.line, gp.Invalid, "ambiguous_header", "(%s) is no row of data, so it or line %d (%s) could name the columns; "+
				"correct it, or give header=%[3]d or header=%[1]d", gp.Quote(row.shown()), rival.line, gp.Quote(rival.shown()))
		}
	}
	return l.headerAt(at), nil
}

// resemblesData reports whether a row that could be a header is more like a mistyped row: it has the start of
// a number where numbers belong, or a level that comes again below.
func (l layout) resemblesData(at int) bool {
	for j, cell := range l.rows[at].cells[:l.usedWidth()] {
		recurs := func(below sampleRow) bool { return j < len(below.cells) && below.cells[j] == cell && l.isData(below) }
		if cell != "" && (l.kinds[j] != textKind && isDigit(cell[0]) || l.kinds[j] == textKind && slices.ContainsFunc(l.rows[at+1:], recurs)) {
			return true
		}
	}
	return false
}

func (l layout) headerAt(at int) layout {
	l.header, l.first = &l.rows[at], at+1
	return l
}

// headerAtLine takes the header that the option gives, and passes over a row of units below it.
func (l layout) headerAtLine(line int, p preamble) (layout, error) {
	if row, ok := l.commentRow(p); ok && row.line == line {
		l.header = &row
		return l, nil
	}
	at := slices.IndexFunc(l.rows, func(row sampleRow) bool { return row.line == line })
	if at < 0 {
		return l, badOption("header", strconv.Itoa(line), "a line near the top that is neither empty nor a comment")
	}
	if l = l.headerAt(at); l.first < len(l.rows) && l.couldBeHeader(l.rows[l.first]) && !l.resemblesData(l.first) {
		l.first++
	}
	return l, nil
}

func (l layout) commentRow(p preamble) (sampleRow, bool) {
	row, err := newSplitter(p.lastComment, p.commentLine-1, l.delimiter).next()
	return newSampleRow(row), err == nil
}

// headsRowNames reports whether a row is a header with no cell above the row names, as R writes it.
func (l layout) headsRowNames(row sampleRow) bool {
	if len(row.cells) != l.width-1 || row.weight() > 1 || l.width < 3 {
		return false
	}
	var names []string
	for _, below := range l.rows[l.first:] {
		if !below.quoted {
			return false
		}
		names = append(names, below.cells[0])
	}
	return countDistinct(names) == len(names)
}

// countsColumns reports whether the first row is 0, 1, 2, … above fractions, as pandas heads unnamed columns.
func (l layout) countsColumns() bool {
	if l.first+1 >= len(l.rows) || len(l.rows[l.first+1].cells) != l.width {
		return false
	}
	top, below := l.rows[l.first].cells, l.rows[l.first+1].cells
	if top[0] == "" {
		top, below = top[1:], below[1:]
	} else if l.width < 3 {
		return false
	}
	for j, cell := range top {
		if cell != strconv.Itoa(j) || len(top) == l.width && !strings.Contains(below[j], ".") {
			return false
		}
	}
	return len(top) > 0
}

// countsYears reports whether the first row, unlike the next, has a run of years where the numbers belong.
func (l layout) countsYears() bool {
	isRun := func(row sampleRow) bool {
		var years []int
		for j, cell := range row.cells[:min(l.width, len(row.cells))] {
			if l.kinds[j] != numberKind {
				continue
			}
			year, _ := strconv.Atoi(cell)
			if year < 1900 || year > 2100 || years != nil && year != years[len(years)-1]+1 {
				return false
			}
			years = append(years, year)
		}
		return len(years) > 1
	}
	return l.kinds[0] == textKind && l.first+1 < len(l.rows) && isRun(l.rows[l.first]) && !isRun(l.rows[l.first+1])
}

// isUnits reports whether each cell of a row is in brackets, or is a sign such as $ or %.
func isUnits(row sampleRow) bool {
	return !slices.ContainsFunc(row.filled(), func(cell string) bool {
		return cell[0] != '(' && cell[0] != '[' && strings.ContainsFunc(cell, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	})
}

func countDistinct(cells []string) int {
	slices.Sort(cells)
	return len(slices.Compact(cells))
}
