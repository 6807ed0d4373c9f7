package api

import (
	"io"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/service"
	"gpserver/internal/table"
)

type predictRequest struct {
	tabular
	levelled
	Outputs []string    `json:"outputs"`
	Noise   table.Noise `json:"noise_variance"`
}

// loadAndDecode gets the path's model before the body, so that no body holds memory while a factor is rebuilt.
func (x *exchange) loadAndDecode(request any) (*service.Loaded, error) {
	loaded, err := x.call.Load(x.ctx, x.ref)
	if err != nil {
		return nil, err
	}
	return loaded, x.decode(request)
}

func predict(x *exchange) error {
	var r predictRequest
	loaded, err := x.loadAndDecode(&r)
	if err != nil {
		return err
	}
	inputs := loaded.Model.Data().Inputs
	query, err := r.query(inputs)
	if err != nil {
		return err
	}
	asCSV := x.wantsCSV()
	if asCSV && !query.Pointwise() {
		return errNotTabular("a covariance, a gradient or components")
	}
	p, err := x.call.Predict(x.ctx, loaded, query)
	if err != nil {
		return err
	}
	if asCSV {
		outputs := outputColumns(query.Asked(), p)
		if err := r.X.CheckOutputs(inputs, outputs); err != nil {
			return err
		}
		return x.replyCSV(loaded.Version, func(w io.Writer) error { return r.X.WriteCSV(w, inputs, outputs) })
	}
	return x.replyNumbers(func(n *numbers) {
		n.list("mean", p.Mean)
		n.list("median", p.Median)
		n.list("var_f", p.VarF)
		n.list("var_y", p.VarY)
		n.rows("interval_f", p.IntervalF)
		n.rows("interval_y", p.IntervalY)
		n.rows("cov_f", p.CovF)
		n.rows("cov_y", p.CovY)
		n.rows("gradient", p.Gradient)
		if p.Components != nil {
			n.other("components", p.Components)
		}
		n.whole("version", uint64(loaded.Version))
	})
}

func (r *predictRequest) query(inputs []gp.Input) (q model.Query, err error) {
	q.Outputs, q.Level = r.Outputs, r.level()
	if q.X, q.Noise, err = r.X.Match(inputs, r.Options); err != nil {
		return q, err
	}
	if given := r.Noise.Values(); given != nil {
		if q.Noise != nil {
			return q, errTwoNoises()
		}
		q.Noise = given
	}
	return q, nil
}

func errNotTabular(what string) error {
	return gp.Errorf(gp.Invalid, "not_tabular", "CSV has one line for each row, and cannot hold %s; leave out Accept: text/csv", what)
}

// outputColumns returns pointwise outputs in the order in which they were asked for.
func outputColumns(names []string, p model.Prediction) (columns []table.Output) {
	values := map[string][]float64{"mean": p.Mean, "median": p.Median, "var_f": p.VarF, "var_y": p.VarY}
	intervals := map[string]gp.Rows{"interval_f": p.IntervalF, "interval_y": p.IntervalY}
	for _, name := range names {
		if interval, ok := intervals[name]; ok {
			columns = append(columns,
				table.Output{Name: name + "_low", Values: interval.Column(0)}, table.Output{Name: name + "_high", Values: interval.Column(1)})
		} else {
			columns = append(columns, table.Output{Name: name, Values: values[name]})
		}
	}
	return columns
}
