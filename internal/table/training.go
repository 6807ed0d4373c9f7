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
	if err := r.chooseTraining(l); err != nil {
		return gp.Data{}, nil, err
	}
	if err := r.infer(); err != nil {
		return gp.Data{}, nil, err
	}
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

func (r *reader) chooseTraining(l Labels) (err error) {
	if r.noise, err = r.label("noise_column", r.options.NoiseColumn); err != nil {
		return err
	}
	switch {
	case l.Y != nil: // target only names y
	case r.options.Target != "":
		r.target, err = r.label("target", r.options.Target)
	case !r.isFile():
		err = errNoY()
	default:
		err = r.chooseLastAsTarget()
	}
	if err != nil {
		return err
	}
	return r.chooseInputs()
}

func errNoY() error {
	return gp.Errorf(gp.Invalid, "no_target", "y is missing; give a list of numbers, or name a column of x as target").At("/y")
}

// label returns the column that an option names as the target or the noise, or nil if it names none.
func (r *reader) label(option, name string) (*column, error) {
	if name == "" {
		return nil, nil
	}
	j, err := r.resolve(option, name)
	if err != nil {
		return nil, err
	}
	if r.isTaken(j) {
		return nil, r.takenTwice(j)
	}
	return r.labelAt(j), nil
}

func (r *reader) labelAt(j int) *column {
	return &column{Input: gp.Input{Name: r.name(j), Type: gp.Number}, index: j, isLabel: true}
}

func (r *reader) isTaken(j int) bool {
	at := func(c *column) bool { return c != nil && c.index == j }
	return at(r.target) || at(r.noise) || slices.ContainsFunc(r.inputs, at)
}

func (r *reader) takenTwice(j int) error {
	return r.columnErrorf(j, "duplicate_column", "would be used twice among the inputs, the target and the noise")
}

func (r *reader) chooseLastAsTarget() error {
	last := r.width - 1
	if r.isTaken(last) {
		last--
	}
	if last < 1 {
		return r.errorf("no_inputs", "a table needs an input and a target, but has only %s; if its columns are split otherwise, give delimiter", r.listColumns())
	}
	r.target = r.labelAt(last)
	return nil
}

func (r *reader) chooseInputs() error {
	for _, name := range r.options.Inputs {
		j, err := r.resolve("inputs", name)
		if err != nil {
			return err
		}
		if r.isTaken(j) {
			return r.takenTwice(j)
		}
		if r.inputs = append(r.inputs, &column{Input: gp.Input{Name: r.name(j)}, index: j, chosen: true}); len(r.inputs) > gp.MaxInputs {
			break
		}
	}
	if r.inputs != nil {
		return nil
	}
	var rest []*column
	for j := range r.width {
		if !r.isTaken(j) && (r.names == nil || r.names[j] != r.options.Target || r.names[j] == "") {
			rest = append(rest, &column{Input: gp.Input{Name: r.name(j)}, index: j})
		}
	}
	if r.inputs = rest; rest == nil {
		return r.errorf("no_inputs", "no column is left to be an input; %s has %s", r.subject(), r.listColumns())
	}
	return nil
}

var typeNames = map[string]gp.Type{
	"number": gp.Number, "numeric": gp.Number, "time": gp.Time, "date": gp.Time, "datetime": gp.Time, "category": gp.Category, "categorical": gp.Category,
}

func (r *reader) declareTypes() error {
	if len(r.options.Types) > 2*gp.MaxInputs {
		return badOption("types", strings.Join(r.options.Types, ","), "shorter")
	}
	columns := r.columns()
	for _, entry := range r.options.Types {
		colon := strings.LastIndexByte(entry, ':')
		kind := typeNames[strings.ToLower(strings.TrimSpace(entry[colon+1:]))]
		if colon < 0 || kind == "" {
			return badOption("types", entry, "a list of name:number, name:time or name:category")
		}
		j, err := r.resolve("types", entry[:colon])
		if err != nil {
			return err
		}
		at := slices.IndexFunc(columns, func(c *column) bool { return c.index == j })
		if at < 0 {
			continue
		}
		c := columns[at]
		if c.isLabel && kind != gp.Number {
			return r.columnErrorf(j, "invalid_option", "is the target or the noise, and so must hold numbers")
		}
		c.Type, c.declared, c.chosen = kind, true, true
	}
	return nil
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
		return cmp.Or(r.options.Target, "y")
	}
	if r.names == nil && r.target.index == r.width-1 {
		return "y"
	}
	return strings.Clone(r.target.Name)
}
