package table

import (
	"fmt"
	"strings"
)

// Preview is a glimpse of one column.
type Preview struct {
	Name    string   `json:"name"`
	Numeric bool     `json:"numeric"` // most of its first values are numbers, so it could be the target
	First   []string `json:"first"`   // its first cells, shortened
}

// Preview reads only the table's first rows.
func (t *Table) Preview() ([]Preview, error) {
	const shown, judged = 5, 200
	previews, lead := make([]Preview, t.width), make([]int, t.width) // how far numbers outnumber other values
	rows := 0
	err := t.scan(func(cells []string, _ int) error {
		for j, cell := range cells {
			if kind := kindOf(cell); kind == numberKind {
				lead[j]++
			} else if kind != missingKind {
				lead[j]--
			}
			if rows < shown {
				previews[j].First = append(previews[j].First, fmt.Sprintf("%.60s", strings.TrimPrefix(cell, nullCell)))
			}
		}
		if rows++; rows == judged {
			return errStop
		}
		return nil
	})
	for j := range previews {
		previews[j].Name, previews[j].Numeric = t.name(j), lead[j] > 0
	}
	return previews, err
}
