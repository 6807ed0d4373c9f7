package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"math"

	"gpserver/internal/model/gp"
)

const (
	chunkBytes    = 1 << 20
	chunksPerRead = 8
)

// Layout describes the rows of a fit.
type Layout struct {
	Inputs      []gp.Input   `json:"inputs"`
	Target      string       `json:"target"`
	PerRowNoise bool         `json:"per_row_noise,omitzero"`
	Warnings    []gp.Warning `json:"warnings,omitempty"` // from reading the rows
}

// RowBytes returns the size of one row, in memory and in the store.
func (l Layout) RowBytes() int {
	if l.PerRowNoise {
		return 8 * (len(l.Inputs) + 2)
	}
	return 8 * (len(l.Inputs) + 1)
}

// columns returns the stretches of data that a chunk of the given rows holds, in their stored order.
func columns(data gp.Data, from, to int) [][]float64 {
	parts := [][]float64{data.X.Slice(from, to).Values, data.Y[from:to]}
	if data.Noise != nil {
		parts = append(parts, data.Noise[from:to])
	}
	return parts
}

// InsertRows stores data as a fit's rows from firstRow on. For appended rows, parent is the tip that they follow.
func (t *Tx) InsertRows(ctx context.Context, fitID string, firstRow int, parent string, data gp.Data) error {
	step := chunkBytes / int(data.Bytes()/int64(data.Len()))
	payload := make([]byte, 0, min(data.Bytes(), chunkBytes))
	for from := 0; from < data.Len(); from += step {
		payload = payload[:0]
		for _, part := range columns(data, from, min(from+step, data.Len())) {
			for _, value := range part {
				payload = binary.LittleEndian.AppendUint64(payload, math.Float64bits(value))
			}
		}
		err := t.change(ctx, `INSERT INTO chunks (fit_id, first_row, parent, payload) VALUES ($1, $2, $3, $4)`,
			fitID, firstRow+from, parent, payload)
		if err != nil {
			return err
		}
	}
	return nil
}

// Parent returns the tip to which a fit's rows from firstRow on were appended.
func (r Reader) Parent(ctx context.Context, fitID string, firstRow int) (string, error) {
	return one(ctx, r, scalar[string], `SELECT parent FROM chunks WHERE fit_id = $1 AND first_row = $2`, fitID, firstRow)
}

// Rows reads a fit's rows between two of the sizes that it has had. Rows never change,
// so this needs no transaction; it returns ErrNotFound if the fit is deleted meanwhile.
func (r Reader) Rows(ctx context.Context, fitID string, layout Layout, from, to int) (gp.Data, error) {
	data := gp.Data{Inputs: layout.Inputs, Target: layout.Target, X: gp.NewRows(to-from, len(layout.Inputs)), Y: make([]float64, to-from)}
	if layout.PerRowNoise {
		data.Noise = make([]float64, to-from)
	}
	filled := 0
	scan := func(rows *sql.Rows) error {
		var firstRow int
		var payload sql.RawBytes
		if err := rows.Scan(&firstRow, &payload); err != nil {
			return err
		}
		end := filled + len(payload)/layout.RowBytes()
		if firstRow != from+filled || end > data.Len() {
			return sql.ErrNoRows
		}
		for _, part := range columns(data, filled, end) {
			for i := range part {
				part[i] = math.Float64frombits(binary.LittleEndian.Uint64(payload[8*i:]))
			}
			payload = payload[8*len(part):]
		}
		filled = end
		return nil
	}
	for filled < data.Len() {
		before := filled
		err := r.each(ctx, scan,
			`SELECT first_row, payload FROM chunks WHERE fit_id = $1 AND first_row >= $2 AND first_row < $3 ORDER BY first_row`,
			fitID, from+filled, min(to, from+filled+chunksPerRead*chunkBytes/layout.RowBytes()))
		if err != nil {
			return gp.Data{}, err
		}
		if filled == before {
			return gp.Data{}, ErrNotFound
		}
	}
	return data, nil
}
