package store

import (
	"context"
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Study is a stored study, without its trials.
type Study struct {
	ID, Name string
	Settings JSON
	Created  int64 // in Unix milliseconds
	Trials   int
}

const studyColumns = `id, coalesce(name, ''), settings, created_at,
	coalesce((SELECT max(place) + 1 FROM trials WHERE study_id = studies.id), 0)`

func (s *Study) fields() []any { return []any{&s.ID, &s.Name, &s.Settings, &s.Created, &s.Trials} }

// Study returns one study.
func (r Reader) Study(ctx context.Context, ref Ref) (Study, error) {
	column, key := ref.column()
	return one(ctx, r, (*Study).fields, `SELECT `+studyColumns+` FROM studies WHERE `+column+` = $1`, key)
}

// Studies returns up to limit studies whose ids follow after, in the order of their ids.
func (r Reader) Studies(ctx context.Context, after string, limit int) ([]Study, error) {
	return all(ctx, r, (*Study).fields, `SELECT `+studyColumns+` FROM studies WHERE id > $1 ORDER BY id LIMIT $2`, after, limit)
}

// InsertStudy adds a study. It reports false if the name is taken.
func (t *Tx) InsertStudy(ctx context.Context, s Study) (bool, error) {
	return t.exec(ctx, `INSERT INTO studies (id, name, settings, created_at)
		VALUES ($1, nullif($2, ''), $3, {now}) ON CONFLICT (name) DO NOTHING`, s.ID, s.Name, s.Settings)
}

// LockStudy returns the id of a study, whose trials no other transaction can change until this one ends.
func (t *Tx) LockStudy(ctx context.Context, ref Ref) (string, error) {
	column, key := ref.column()
	return one(ctx, t.Reader, scalar[string], `SELECT id FROM studies WHERE `+column+` = $1 {lock}`, key)
}

// DeleteStudy deletes a study with its trials.
func (t *Tx) DeleteStudy(ctx context.Context, id string) error {
	return t.change(ctx, `DELETE FROM studies WHERE id = $1`, id)
}

// Trial is a stored trial.
type Trial struct {
	Place     int // in its study, from 0
	ID, State string
	Value     float64
	Point     Point
	Lapsed    bool // its lease has run out; this is only read
}

func (t *Trial) fields() []any {
	return []any{&t.Place, &t.ID, &t.State, &t.Value, &t.Point, &t.Lapsed}
}

// Trials returns a study's trials in order, from a place on.
func (r Reader) Trials(ctx context.Context, studyID string, from int) ([]Trial, error) {
	return all(ctx, r, (*Trial).fields, `SELECT place, id, state, result, point, lease_until <= {now}
		FROM trials WHERE study_id = $1 AND place >= $2 ORDER BY place`, studyID, from)
}

// PutTrials adds trials with a lease. Of one whose place is taken, it sets only the state and the value. Their places must differ.
func (t *Tx) PutTrials(ctx context.Context, studyID string, trials []Trial, lease time.Duration) error {
	const perStatement = 50
	for batch := range slices.Chunk(trials, perStatement) {
		rows, args := make([]string, len(batch)), []any{studyID, lease.Milliseconds()}
		for i, trial := range batch {
			n := len(args)
			rows[i] = fmt.Sprintf("($1, {now} + $2, $%d, $%d, $%d, $%d, $%d)", n+1, n+2, n+3, n+4, n+5)
			args = append(args, trial.Place, trial.ID, trial.State, trial.Value, trial.Point)
		}
		_, err := t.exec(ctx, `INSERT INTO trials (study_id, lease_until, place, id, state, result, point) VALUES `+strings.Join(rows, ", ")+
			` ON CONFLICT (study_id, place) DO UPDATE SET state = excluded.state, result = excluded.result`, args...)
		if err != nil {
			return err
		}
	}
	return nil
}

// Point is a column of numbers.
type Point []float64

// Value implements driver.Valuer.
func (p Point) Value() (driver.Value, error) {
	return binary.Append(nil, binary.LittleEndian, []float64(p))
}

// Scan implements sql.Scanner.
func (p *Point) Scan(column any) error {
	payload, ok := column.([]byte)
	if !ok {
		return fmt.Errorf("a point is stored as bytes, not as %T", column)
	}
	*p = make(Point, len(payload)/8)
	_, err := binary.Decode(payload, binary.LittleEndian, []float64(*p))
	return err
}
