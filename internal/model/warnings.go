package model

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/learn"
	"gpserver/internal/model/optimize"
)

// warnings lists what the user should know of a fit.
func (r *request) warnings(chosen choice, fitted Fitted) []gp.Warning {
	task, warnings := chosen.Learner.Task, []gp.Warning{}
	warn := func(applies bool, code, format string, args ...any) {
		if applies {
			warnings = append(warnings, gp.Warnf(code, format, args...))
		}
	}
	rows := r.data.Len()
	warn(rows == 1, "single_row", "the fit had one row, which says nothing of how y varies, so the variances are a guess; add rows with refit")
	warn(rows > 1 && learn.IsConstant(r.data.Y), "constant_target",
		"y was %g in every row of the fit, so the variances are near zero; add rows of other values with refit", r.data.Y[0])
	warn(task.Data.Len() < rows, "repeated_rows",
		"%d rows repeat an earlier row exactly; each was counted once in learning the hyperparameters, and all are in the model", rows-task.Data.Len())
	if rows > 1 {
		constant, copies := redundantInputs(task)
		warn(constant != nil, "constant_input", "nothing can be learned about an input that has one value in every row: %s", brief(constant))
		warn(copies != nil, "duplicate_input", "inputs that move as one cannot have their effects told apart: %s", brief(copies))
	}
	edges := describeEdges(chosen)
	warn(edges != nil, "parameter_at_bound", "these ended on a bound, so the data may want a value beyond it: %s", brief(edges))
	warn(chosen.Stop == optimize.EvaluationLimit, "not_converged", "the search reached its limit of evaluations; a simpler kernel, or starts written with ~, may do better")
	warn(fitted.Report.Jitter > 0, "jitter",
		"the covariance matrix is singular to working precision, so %.2g was added to its diagonal, which acts as that much noise", fitted.Report.Jitter)
	return warnings
}

// brief lists the first few items.
func brief(items []string) string {
	const listed = 8
	if len(items) > listed {
		items = append(items[:listed:listed], "and more")
	}
	return strings.Join(items, ", ")
}

// redundantInputs names the constant inputs, and the pairs of which one is the other in different units.
func redundantInputs(task learn.Task) (constant, copies []string) {
	const sampled = 2000
	rows := indices(min(task.Data.Len(), sampled))
	for i := range rows {
		rows[i] = i * task.Data.Len() / len(rows)
	}
	x, columns := task.Data.X.Pick(rows), make([][]float64, len(task.Axes))
	for i, axis := range task.Axes {
		name := gp.Quote(task.Data.Inputs[i].Name)
		if axis.Constant {
			constant = append(constant, name)
		}
		if axis.Constant || axis.Category || len(rows) < 4 {
			continue
		}
		column := x.Column(i)
		floats.AddConst(-stat.Mean(column, nil), column)
		floats.Scale(1/floats.Norm(column, 2), column)
		twin := slices.IndexFunc(columns, func(other []float64) bool {
			return other != nil && math.Abs(floats.Dot(other, column)) > 1-1e-12
		})
		if columns[i] = column; twin >= 0 {
			copies = append(copies, gp.Quote(task.Data.Inputs[twin].Name)+" and "+name)
		}
	}
	return constant, copies
}

// describeEdges leaves out the default bounds that only mean "none of this": no noise, or an input with no effect.
func describeEdges(chosen choice) (edges []string) {
	for _, edge := range chosen.Learner.Edges(chosen.Estimate) {
		vanished := edge.Role == kernel.Variance && !edge.Upper || (edge.Role == kernel.Lengthscale || edge.Role == kernel.Alpha) && edge.Upper
		if vanished && edge.High == 0 {
			continue
		}
		text := "the " + string(edge.Role) + " of " + edge.Kind
		if len(edge.Inputs) == 1 && edge.Role != kernel.Variance {
			text += " on " + gp.Quote(chosen.Learner.Data.Inputs[edge.Inputs[0]].Name)
		}
		if edge.Upper {
			edges = append(edges, text+" (upper)")
		} else {
			edges = append(edges, text+" (lower)")
		}
	}
	return edges
}
