package vecchia

import (
	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
)

// keyed is a row with the coordinate that it is being split by.
type keyed struct {
	key float64
	row int32
}

// arrange reorders rows so that each run of size is compact in space, by halving them along their widest coordinate.
func arrange(space kernel.Space, x gp.Rows, rows []int32, size int) {
	items := make([]keyed, len(rows))
	for i, row := range rows {
		items[i].row = row
	}
	var halve func(items []keyed)
	halve = func(items []keyed) {
		middle := (len(items) + size - 1) / size / 2 * size
		if middle == 0 || len(space) == 0 {
			return
		}
		along := widest(space, x, items)
		for i := range items {
			items[i].key = along.Of(x.Row(int(items[i].row)))
		}
		lowestFirst(items, middle)
		halve(items[:middle])
		halve(items[middle:])
	}
	halve(items)
	for i, item := range items {
		rows[i] = item.row
	}
}

// widest returns the coordinate in which a few pairs of the rows are farthest apart.
func widest(space kernel.Space, x gp.Rows, items []keyed) *kernel.Coordinate {
	const pairs = 16
	best, most, half := 0, 0.0, len(items)/2
	for d := range space {
		c, sum := &space[d], 0.0
		for i := range pairs {
			first := i * half / pairs
			gap := c.Of(x.Row(int(items[first].row))) - c.Of(x.Row(int(items[first+half].row)))
			if c.Category && gap != 0 {
				gap = c.Rate
			}
			sum += gap * gap
		}
		if sum > most {
			best, most = d, sum
		}
	}
	return &space[best]
}

// lowestFirst moves the count items of lowest key to the front, in linear time: it is Hoare's selection.
func lowestFirst(items []keyed, count int) {
	for low, high := 0, len(items)-1; low < high; {
		pivot, i, j := items[count].key, low, high
		for i <= j {
			for items[i].key < pivot {
				i++
			}
			for items[j].key > pivot {
				j--
			}
			if i <= j {
				items[i], items[j] = items[j], items[i]
				i, j = i+1, j-1
			}
		}
		if j < count {
			low = i
		}
		if count < i {
			high = j
		}
	}
}
