package table

// recordSource is a JSON list of records.
type recordSource struct {
	text  string
	keys  []string       // as written, quotes included
	index map[string]int // from a name to its column
}

// readRecords finds the names in a list of records, and notes which of them some record lacks.
func (t *Table) readRecords(text string) error {
	records := &recordSource{text: text, index: map[string]int{}}
	var unbroken []int // for each name, how many records from the first on have it
	for s := (tokens[string]{text: text, at: 1}); s.more(); t.rows++ {
		if s.peek() != '{' {
			return t.rowErrorf(t.rows, "is not a record, as the first entry is")
		}
		s.enter()
		for place := 0; s.more(); place++ {
			key := s.value()
			j, known := records.column(key, place)
			if !known {
				j = len(t.names)
				records.keys, records.index[unquote(key)] = append(records.keys, key), j
				t.names, unbroken = append(t.names, unquote(key)), append(unbroken, 0)
			}
			if err := checkSize(t.field, t.rows+1, len(t.names)); err != nil {
				return err
			}
			if unbroken[j] == t.rows {
				unbroken[j]++
			}
			s.value()
		}
	}
	if len(t.names) == 0 {
		return t.rowErrorf(0, "is empty; a record holds a value for each input")
	}
	t.source, t.width, t.complete = records, len(t.names), unbroken
	return checkSize(t.field, t.rows, t.width)
}

// column finds the column of a key. Records mostly keep one order, so its place is tried before the map.
func (r *recordSource) column(key string, place int) (j int, known bool) {
	if place < len(r.keys) && r.keys[place] == key {
		return place, true
	}
	j, known = r.index[unquote(key)]
	return j, known
}

func (r *recordSource) scan(visit func([]string, int) error) error {
	cells := make([]string, len(r.keys))
	for s := (tokens[string]{text: r.text, at: 1}); s.more(); {
		clear(cells)
		s.enter()
		for place := 0; s.more(); place++ {
			j, _ := r.column(s.value(), place)
			cells[j] = cellOf(s.value())
		}
		if err := visit(cells, 0); err != nil {
			return err
		}
	}
	return nil
}
