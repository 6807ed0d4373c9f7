package table

import (
	"cmp"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

// Labels are the target and per-row noise that a JSON request gives beside x. Where Y is nil, a column is the target.
type Labels struct{ Y, Noise []float64 }

// Training reads a new training set, and infers the type of each input.
func (t *Table) Training(l Labels, o Options) (gp.Data, []gp.Warning, error) {
	r, err := t.newReader(o)
	if err != nil {
		return gp.Data{}, nil, err
	}
	if t.oneLine {
		return gp.Data{}, nil, errLostNewlines()
	}
	if err := r.chooseTraining(l); err != nil {
		return gp.Data{}, nil, err
	}
	if err := r.infer(); err != nil {
		return gp.Data{}, nil, err
	}
	r.dropUnlabelledTotal()
	if err := r.checkMissingCodes(); err != nil {
		return gp.Data{}, nil, err
	}
	if err := r.checkGaps(); err != nil {
		return gp.Data{}, nil, err
	}
	data, err := r.data(l)
	data.Target = r.targetName()
	if t.isFile() && t.names == nil {
		r.warnf("no_header", "the table has no header, so its columns are named by position; if its first row holds names, give header=true")
	}
	return data, r.warnings, err
}

// Points reads rows that belong to no model and have no target.
func (t *Table) Points(o Options) ([]gp.Input, gp.Rows, error) {
	r, err := t.newReader(o)
	if err != nil {
		return nil, gp.Rows{}, err
	}
	if err := r.chooseInputs(); err != nil {
		return nil, gp.Rows{}, err
	}
	if err := r.infer(); err != nil {
		return nil, gp.Rows{}, err
	}
	if err := r.requireValues(); err != nil {
		return nil, gp.Rows{}, err
	}
	return r.schema(), r.x, nil
}

// infer reads the chosen columns, with no model to say what they are.
func (r *reader) infer() error {
	r.addLevels = true
	if err := r.declareTypes(); err != nil {
		return err
	}
	if err := r.read(); err != nil {
		return err
	}
	r.dropIdleInputs()
	if r.removeUnused(); len(r.inputs) == 0 {
		return r.errorf("no_inputs", "no column with values is left to be an input; %s has %s", r.subject(), r.listColumns())
	}
	return r.checkNamesDiffer()
}

func (r *reader) checkNamesDiffer() error {
	seen := map[string]int{}
	for _, c := range r.columns() {
		if j, ok := seen[c.Name]; ok {
			return r.errorf("duplicate_column", "columns %d and %d are both named %s; rename one", j+1, c.index+1, gp.Quote(c.Name))
		}
		seen[c.Name] = c.index
	}
	return nil
}

func (r *reader) targetName() string {
	if r.target == nil {
		name := "y"
		if slices.Contains(r.names, name) { // as the second axis of a map is
			name = "target"
		}
		return cmp.Or(r.options.Target, name)
	}
	if r.names == nil && r.target.index == r.width-1 {
		return "y"
	}
	return strings.Clone(r.target.Name)
}
