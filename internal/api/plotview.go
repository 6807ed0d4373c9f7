package api

import (
	"errors"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
	"gpserver/internal/plot"
	"gpserver/internal/table"
)

// view reads the options that name a model's inputs and their values.
func (r *modelPlotRequest) view(inputs []gp.Input) (v plot.View, err error) {
	v = plot.View{Kind: r.Kind, WithSamples: valueOr(r.Samples, 0) > 0, WithComponents: r.Components}
	if v.Inputs, err = namedInputs(inputs, r.Inputs); err != nil {
		return v, err
	}
	if v.At, err = heldValues(inputs, r.At); err != nil {
		return v, err
	}
	if v, err = v.Resolve(inputs); err != nil {
		return v, err
	}
	if v.From, err = axisEnds("from", r.From, inputs, v.Inputs); err != nil {
		return v, err
	}
	v.To, err = axisEnds("to", r.To, inputs, v.Inputs)
	return v, err
}

func namedInputs(inputs []gp.Input, list string) (chosen []int, err error) {
	for _, name := range table.Entries(list) {
		j := slices.IndexFunc(inputs, func(input gp.Input) bool { return input.Name == name })
		if j < 0 || slices.Contains(chosen, j) {
			return nil, errPlot("inputs", "%s is unknown or repeated; the model's inputs are %s", gp.Quote(name), table.ListInputs(inputs))
		}
		chosen = append(chosen, j)
	}
	return chosen, nil
}

// heldValues reads a list of name:value. Names, times and levels may all hold colons, so the longest name wins.
func heldValues(inputs []gp.Input, list string) (map[int]float64, error) {
	held := map[int]float64{}
	for _, entry := range table.Entries(list) {
		j := -1
		for k, input := range inputs {
			if strings.HasPrefix(entry, input.Name+":") && (j < 0 || len(input.Name) > len(inputs[j].Name)) {
				j = k
			}
		}
		if _, repeated := held[j]; j < 0 || repeated {
			return nil, errPlot("at", "at must list inputs once each, as name:value, and has %s; the model's inputs are %s",
				gp.Quote(entry), table.ListInputs(inputs))
		}
		var err error
		if held[j], err = table.Value("at", inputs[j], entry[len(inputs[j].Name)+1:]); err != nil {
			return nil, err
		}
	}
	return held, nil
}

// axisEnds reads one value for each axis. An empty one keeps its default.
func axisEnds(option, list string, inputs []gp.Input, axes []int) (map[int]float64, error) {
	if list == "" {
		return nil, nil
	}
	entries, ends := table.Entries(list), map[int]float64{}
	if len(entries) != len(axes) {
		return nil, errPlot(option, "%s must have one value for each input that is drawn, which makes %d, not %d; inputs chooses them", option, len(axes), len(entries))
	}
	for i, j := range axes {
		if entries[i] == "" {
			continue
		}
		if inputs[j].Type == gp.Category {
			return nil, errPlot(option, "%s is a category, so it has no %s", gp.Quote(inputs[j].Name), option)
		}
		var err error
		if ends[j], err = table.Value(option, inputs[j], entries[i]); err != nil {
			return nil, err
		}
	}
	return ends, nil
}

// blameRange rewords an error about the rows that a picture chose, since its caller sent none.
func blameRange(err error) error {
	if known, ok := errors.AsType[*gp.Error](err); ok && known.Field == "/x" && known.Kind == gp.Invalid {
		return errPlot("to", "the values overflow in this range; bring from, to and at nearer to the data, or to the kernel's scale")
	}
	return err
}
