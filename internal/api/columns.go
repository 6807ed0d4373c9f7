package api

import (
	"net/http"

	"gpserver/internal/table"
)

// columns tells a client what a table holds, so that it can offer a choice of target without reading tables itself.
func columns(x *exchange) error {
	var r tabular
	if err := x.decode(&r); err != nil {
		return err
	}
	previews, err := r.X.Preview()
	if err != nil {
		return err
	}
	return x.reply(http.StatusOK, struct {
		Columns []table.Preview `json:"columns"`
	}{previews})
}
