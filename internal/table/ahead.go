package table

import "sync"

const batchCells = 1 << 12

// scanAhead calls visit with each row in order. Splitting rows costs about as much as parsing
// their numbers, so in a large table visit runs on a second goroutine, a few batches behind.
func (t *Table) scanAhead(visit func(cells []string)) error {
	const batches = 4
	if t.rows*t.width < 16*batchCells {
		return t.scan(func(cells []string, _ int) error {
			visit(cells)
			return nil
		})
	}
	full, empty := make(chan []string, batches), make(chan []string, batches)
	for range batches {
		empty <- make([]string, 0, batchCells+t.width)
	}
	var visitor sync.WaitGroup
	defer visitor.Wait()
	defer close(full)
	visitor.Go(func() {
		for batch := range full {
			for start := 0; start < len(batch); start += t.width {
				visit(batch[start : start+t.width])
			}
			empty <- batch[:0]
		}
	})
	batch := <-empty
	err := t.scan(func(cells []string, _ int) error {
		if batch = append(batch, cells...); len(batch) >= batchCells {
			full <- batch
			batch = <-empty
		}
		return nil
	})
	full <- batch
	return err
}
