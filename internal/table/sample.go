package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

const (
	sampleRows  = 200
	sampleBytes = 64 << 10
)

// sample is the top of a file, split at one delimiter.
type sample struct {
	delimiter rune
	rows      []sampleRow
	err       error // what ended it early

	width  int // that of the rows with the most weight
	weight int // of those rows
	count  int // of those rows
}

type sampleRow struct {
	record
	kinds []cellKind
}

func newSampleRow(r record) sampleRow {
	row := sampleRow{record: r, kinds: make([]cellKind, len(r.cells))}
	row.cells = slices.Clone(r.cells)
	for j, cell := range r.cells {
		row.kinds[j] = kindOf(cell)
	}
	return row
}

// weight is greater the more a row looks like data: 1, and 1 for each number or time.
func (r sampleRow) weight() int { return 1 + r.countKind(numberKind) + r.countKind(timeKind) }

func (r sampleRow) countKind(kind cellKind) (count int) {
	for _, k := range r.kinds {
		if k == kind {
			count++
		}
	}
	return count
}

// filled returns the cells that are not empty.
func (r record) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

func takeSample(text []byte, linesBefore int, delimiter rune) sample {
	const fewestRows = 8
	s := sample{delimiter: delimiter, width: 1}
	weights, counts := map[int]int{}, map[int]int{}
	for from := newSplitter(text, linesBefore, delimiter); len(s.rows) < sampleRows; {
		next, err := from.next()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				s.err = err
			}
			break
		}
		row, width := newSampleRow(next), len(next.cells)
		s.rows = append(s.rows, row)
		weights[width] += row.weight()
		counts[width]++
		if width > 1 && (s.width == 1 || weights[width] > weights[s.width] || weights[width] == weights[s.width] && width > s.width) {
			s.width = width
		}
		if next.end > sampleBytes && len(s.rows) >= fewestRows {
			break
		}
	}
	if weights[1] > weights[s.width] {
		s.width = 1
	}
	s.weight, s.count = weights[s.width], counts[s.width]
	return s
}

// detectDelimiter returns the sample of the delimiter that finds the most numbers and times in rows of one width.
// Commas and spaces also occur within cells, so a comma loses a tie, and spaces need more evidence still.
func detectDelimiter(text []byte, linesBefore int, decimal byte) sample {
	whole := takeSample(text, linesBefore, noDelimiter)
	if last := len(whole.rows) - 1; last >= 0 && whole.rows[last].kinds[0] == timeKind && 2*whole.weight >= 3*whole.count {
		return whole // one column of times, such as Jan 5, 2024
	}
	head := text[:min(len(text), sampleBytes)]
	best := sample{width: 1}
	for _, delimiter := range "\t;|," {
		if !bytes.ContainsRune(head, delimiter) {
			continue
		}
		s := takeSample(text, linesBefore, delimiter)
		if delimiter == rune(decimal) && whole.weight >= 2*whole.count-1 {
			continue // one column of numbers with decimal commas
		}
		if s.width > 1 && s.weight > best.weight {
			best = s
		}
	}
	if bytes.ContainsAny(head, " \t") {
		if s := takeSample(text, linesBefore, ' '); s.width > 1 && s.spacesBeat(best) {
			best = s
		}
	}
	if best.width == 1 {
		return whole
	}
	return best
}

func (s sample) spacesBeat(other sample) bool {
	if other.width == 1 {
		return true
	}
	allValues := s.weight >= (s.count-1)*(s.width+1)+1 && s.weight > s.count // but for a header
	if other.delimiter == '\t' {
		return allValues && s.count > other.count
	}
	return allValues && s.count >= other.count && s.weight >= other.weight
}

// columnKinds returns what most cells of each column are, from the first row with a number or time on.
func (s sample) columnKinds() []cellKind {
	counts := make([][textKind + 1]int, s.width)
	started := false
	for _, row := range s.rows {
		if len(row.cells) != s.width {
			continue
		}
		if started = started || row.weight() > 1; started {
			for j, kind := range row.kinds {
				counts[j][kind]++
			}
		}
	}
	kinds := make([]cellKind, s.width)
	for j, count := range counts {
		count[missingKind] = 0
		kinds[j] = cellKind(slices.Index(count[:], slices.Max(count[:])))
	}
	return kinds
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
