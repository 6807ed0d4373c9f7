package api

import (
	"io"
	"net/http"

	"gpserver/internal/model/gp"
	"gpserver/internal/table"
)

func getModel(x *exchange) error {
	var request waiting
	if err := x.decode(&request); err != nil {
		return err
	}
	wait, err := request.duration(0)
	if err != nil {
		return err
	}
	info, err := x.call.Describe(x.ctx, x.ref, wait)
	if err != nil {
		return err
	}
	x.setETag(info.Version)
	return x.reply(http.StatusOK, viewModel(info))
}

func listModels(x *exchange) error {
	page, err := x.page()
	if err != nil {
		return err
	}
	infos, next, err := x.call.List(x.ctx, page)
	if err != nil {
		return err
	}
	views := make([]modelView, len(infos))
	for i, info := range infos {
		views[i] = viewModel(info)
	}
	return x.reply(http.StatusOK, struct {
		Models []modelView `json:"models"`
		Next   *string     `json:"next"`
	}{views, nullable(next)})
}

func deleteModel(x *exchange) error {
	if err := x.decode(&struct{}{}); err != nil {
		return err
	}
	if err := x.call.Delete(x.ctx, x.ref, x.precondition()); err != nil {
		return err
	}
	x.w.WriteHeader(http.StatusNoContent)
	return nil
}

func getData(x *exchange) error {
	if err := x.decode(&struct{}{}); err != nil {
		return err
	}
	info, data, err := x.call.Data(x.ctx, x.ref)
	if err != nil {
		return err
	}
	x.setETag(info.Version)
	x.w.Header().Set("Vary", "Accept")
	if x.wantsCSV() {
		var outputs []table.Output
		if data.Noise != nil {
			outputs = append(outputs, table.Output{Name: "noise_variance", Values: data.Noise})
		}
		outputs = append(outputs, table.Output{Name: data.Target, Values: data.Y}) // last, where a fit looks for it
		return x.replyCSV(info.Version, func(w io.Writer) error { return table.WriteRows(w, data.Inputs, data.X, outputs) })
	}
	return x.reply(http.StatusOK, struct {
		Version int64       `json:"version"`
		Inputs  []gp.Input  `json:"inputs"`
		Target  string      `json:"target"`
		X       table.Typed `json:"x"`
		Y       []float64   `json:"y"`
		Noise   []float64   `json:"noise_variance,omitzero"`
	}{info.Version, data.Inputs, data.Target, table.Typed{Inputs: data.Inputs, X: data.X}, data.Y, data.Noise})
}
