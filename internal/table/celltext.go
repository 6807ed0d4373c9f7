package table

import "iter"

const blockRows = 1024

// cellText holds a column's cells end to end, at four bytes each beyond their text.
// It keeps them in blocks of rows, so that growing copies nothing.
type cellText struct {
	blocks []string
	open   []byte   // the block that is being filled
	ends   []uint32 // of each cell, within its block
}

func (t *cellText) add(cell string) {
	t.open = append(t.open, cell...)
	if t.ends = append(t.ends, uint32(len(t.open))); len(t.ends)%blockRows == 0 {
		t.closeBlock()
	}
}

// closeBlock makes the cells that were added readable.
func (t *cellText) closeBlock() {
	t.blocks, t.open = append(t.blocks, string(t.open)), t.open[:0]
}

func (t *cellText) at(row int) string {
	start := uint32(0)
	if row%blockRows > 0 {
		start = t.ends[row-1]
	}
	return t.blocks[row/blockRows][start:t.ends[row]]
}

func (t *cellText) all() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for row := range t.ends {
			if !yield(row, t.at(row)) {
				return
			}
		}
	}
}
