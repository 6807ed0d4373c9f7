package api

import (
	"errors"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/model/gp"
	"gpserver/internal/study"
	"gpserver/internal/table"
)

type suggestRequest struct {
	Goal       string       `json:"goal"`
	Bounds     table.Bounds `json:"bounds"`
	Candidates table.Table  `json:"candidates"`
	Pending    anyRows      `json:"pending"`
	Count      *int         `json:"count"`
}

// anyRows is rows of which an empty list gives none.
type anyRows struct{ table.Table }

func (r *anyRows) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	err := r.Table.UnmarshalJSONFrom(dec)
	if known, ok := errors.AsType[*gp.Error](err); ok && known.Code == "no_rows" {
		r.Table, err = table.Table{}, nil
	}
	return err
}

func suggest(x *exchange) error {
	var r suggestRequest
	loaded, err := x.loadAndDecode(&r)
	if err != nil {
		return err
	}
	inputs := loaded.Model.Data().Inputs
	query, err := r.query(inputs)
	if err != nil {
		return err
	}
	s, err := x.call.Suggest(x.ctx, loaded, query)
	if err != nil {
		return err
	}
	return x.reply(http.StatusOK, struct {
		Goal        study.Goal  `json:"goal"`
		X           table.Typed `json:"x"`
		Acquisition []float64   `json:"acquisition"`
		Index       []int       `json:"index,omitzero"`
		Version     int64       `json:"version"`
	}{query.Goal, table.Typed{Inputs: inputs, X: s.X}, s.Acquisition, s.Index, loaded.Version})
}

func (r *suggestRequest) query(inputs []gp.Input) (q study.Query, err error) {
	q.Goal, q.Count = goalOr(r.Goal), valueOr(r.Count, 1)
	if r.Bounds != nil {
		if q.Bounds, err = r.Bounds.Match(inputs); err != nil {
			return q, err
		}
	}
	if r.Candidates.Given() {
		if q.Candidates, _, err = r.Candidates.Match(inputs, table.Options{}); err != nil {
			return q, err
		}
	}
	if r.Pending.Given() {
		q.Pending, _, err = r.Pending.Match(inputs, table.Options{})
	}
	return q, err
}
