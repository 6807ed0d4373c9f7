package table

import (
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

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
		columns := r.columns()
		at := slices.IndexFunc(columns, func(c *column) bool { return c.index == j })
		if at < 0 {
			continue
		}
		c := columns[at]
		if c.Type != "" && c.Type != kind {
			return r.columnErrorf(j, "invalid_option", "must be a %s here, so types cannot make it a %s", c.Type, kind)
		}
		c.Type, c.declared, c.chosen = kind, true, true
	}
	return nil
}
