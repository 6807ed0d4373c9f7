package service

import (
	"context"

	"gpserver/internal/study"
)

// Suggest returns the rows at which a model would have the next observations made.
func (c *Call) Suggest(ctx context.Context, m *Loaded, q study.Query) (study.Suggestion, error) {
	cost, err := study.SuggestCost(m.Model, q)
	if err != nil {
		return study.Suggestion{}, err
	}
	return compute(ctx, c, task{"the suggestion", "lower count, or send fewer candidates or pending rows", cost},
		func() (study.Suggestion, error) { return study.Suggest(ctx, m.Model, q) })
}
