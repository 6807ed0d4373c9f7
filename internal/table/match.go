package table

import (
	"slices"

	"gpserver/internal/model/gp"
)

// Match reads rows to predict at, as values of a model's inputs. No row is left out, so that a reply lines up
// with its request. The noise is that of the option noise_column, or nil.
func (t *Table) Match(inputs []gp.Input, o Options) (x gp.Rows, noise []float64, err error) {
	if t.isReady(inputs) && o.Inputs == nil && o.NoiseColumn == "" && o.Missing == nil {
		return gp.Rows{Width: len(inputs), Values: t.grid}, nil, nil
	}
	r, err := t.everyRow(inputs).newReader(o)
	if err != nil {
		return gp.Rows{}, nil, err
	}
	if r.noise, err = r.label("noise_column", o.NoiseColumn); err != nil {
		return gp.Rows{}, nil, err
	}
	if err := r.readMatched(inputs); err != nil {
		return gp.Rows{}, nil, err
	}
	if err := r.requireValues(); err != nil {
		return gp.Rows{}, nil, err
	}
	noise, err = r.labelValues(r.noise, nil, "noise_variance")
	return r.x, noise, err
}

// Observations reads rows to add to a model. Their new levels follow the model's own.
func (t *Table) Observations(inputs []gp.Input, target string, l Labels, o Options) (gp.Data, []gp.Warning, error) {
	return t.labelled(inputs, target, l, o, true)
}

// HeldOut reads rows to score a model on, in which a new level is an error.
func (t *Table) HeldOut(inputs []gp.Input, target string, l Labels, o Options) (gp.Data, []gp.Warning, error) {
	return t.labelled(inputs, target, l, o, false)
}

func (t *Table) labelled(inputs []gp.Input, target string, l Labels, o Options, addLevels bool) (gp.Data, []gp.Warning, error) {
	r, err := t.shapedFor(inputs).newReader(o)
	if err != nil {
		return gp.Data{}, nil, err
	}
	r.addLevels = addLevels
	if r.noise, err = r.label("noise_column", o.NoiseColumn); err != nil {
		return gp.Data{}, nil, err
	}
	if l.Y == nil {
		if err := r.matchTarget(target); err != nil {
			return gp.Data{}, nil, err
		}
	}
	if err := r.readMatched(inputs); err != nil {
		return gp.Data{}, nil, err
	}
	r.dropUnlabelledTotal()
	if err := r.checkMissingCodes(); err != nil {
		return gp.Data{}, nil, err
	}
	data, err := r.data(l)
	data.Target = target
	return data, r.warnings, err
}

// isReady reports whether the table's grid of numbers already is the rows of the given inputs.
func (t *Table) isReady(inputs []gp.Input) bool {
	fits := t.width == len(inputs) || t.flat && t.rows == len(inputs)
	return t.grid != nil && fits && !slices.ContainsFunc(inputs, func(input gp.Input) bool { return input.Type != gp.Number })
}

// shapedFor turns a flat list with one value for each input into one row.
func (t *Table) shapedFor(inputs []gp.Input) *Table {
	if !t.flat || t.rows != len(inputs) {
		return t
	}
	row := *t
	row.rows, row.width = 1, len(inputs)
	return &row
}

// everyRow is shapedFor where no warning can tell of a skipped line: what could be a row is read as one.
func (t *Table) everyRow(inputs []gp.Input) *Table {
	if t.withFooter == nil {
		return t.shapedFor(inputs)
	}
	whole := *t
	whole.source, whole.rows = t.withFooter, t.rows+t.footerRows
	return &whole
}

func (r *reader) matchTarget(name string) (err error) {
	if r.options.Target != "" {
		r.target, err = r.label("target", r.options.Target)
		return err
	}
	j, err := r.find(name)
	switch {
	case err != nil:
		return err
	case !r.isFile() && (j < 0 || r.names == nil):
		return errNoY()
	case j >= 0:
		r.target, err = r.label("target", name)
		return err
	case r.names == nil:
		return r.chooseLastAsTarget()
	}
	return r.errorf("missing_column", "the table lacks the model's target %s, and has %s; the option target names another column", gp.Quote(name), r.listColumns())
}

func (r *reader) readMatched(inputs []gp.Input) error {
	places, err := r.place(inputs)
	if err != nil {
		return err
	}
	for k, j := range places {
		if r.isTaken(j) {
			return r.takenTwice(j)
		}
		if r.grid != nil && inputs[k].Type == gp.Time && r.format.count.perDay == 0 {
			return r.cellErrorf(0, j, "invalid_time", `%s is a time, so write it as a string such as "2024-01-31"`, gp.Quote(inputs[k].Name))
		}
		r.inputs = append(r.inputs, &column{Input: inputs[k], index: j, chosen: true})
	}
	if err := r.declareTypes(); err != nil {
		return err
	}
	return r.read()
}

// place returns the column of each input: by name, else as the option inputs lists them, else by position.
func (r *reader) place(inputs []gp.Input) ([]int, error) {
	listed := len(r.options.Inputs) == len(inputs)
	if r.names != nil {
		places, err := r.placeByName(inputs)
		if err == nil || !listed {
			return places, err
		}
	}
	if listed {
		places := make([]int, len(inputs))
		for k, name := range r.options.Inputs {
			var err error
			if places[k], err = r.resolve("inputs", name); err != nil {
				return nil, err
			}
		}
		return places, nil
	}
	places := r.findAll(func(j int) bool { return !r.isTaken(j) })
	if len(places) == len(inputs) && r.options.Inputs == nil {
		return places, nil
	}
	if r.oneLine && len(places) > len(inputs)+1 {
		return nil, errLostNewlines()
	}
	given := "each row of " + r.subject() + " has " + plural(len(places), "value")
	if r.flat {
		given = r.subject() + " is a flat list of " + plural(r.rows, "value")
	}
	if r.options.Inputs != nil {
		given = "inputs names " + plural(len(r.options.Inputs), "column")
	}
	return nil, r.errorf("wrong_width", "%s, but the model has %s: %s", given, plural(len(inputs), "input"), ListInputs(inputs))
}

func (r *reader) placeByName(inputs []gp.Input) ([]int, error) {
	places := make([]int, len(inputs))
	for k, input := range inputs {
		var err error
		if places[k], err = r.find(input.Name); err != nil {
			return nil, err
		}
		if places[k] < 0 {
			return nil, r.errorf("missing_column", "%s lacks the column %s; the model expects %s, and got %s",
				r.subject(), gp.Quote(input.Name), ListInputs(inputs), r.listColumns())
		}
	}
	return places, nil
}
