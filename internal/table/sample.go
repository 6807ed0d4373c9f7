package table

import (
	"errors"
	"io"
	"slices"
	"strings"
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

func (r record) shown() string { return strings.Join(r.filled(), " ") }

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
