// Package auto chooses a kernel. It starts from Matérn 5/2 and makes, one kind at a time, the changes
// that lower the NLML by more than their added parameters cost. The same task gives the same kernel.
package auto

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gpserver/internal/model/gp"
	"gpserver/internal/model/kernel"
	"gpserver/internal/model/learn"
)

const (
	// searchRows is how many rows the search for structure sees, unless there are hardly more.
	searchRows = 432
	// rowsPerParameter is the fewest rows that a structure needs for each of its hyperparameters.
	rowsPerParameter = 4
	// fewestRows is what it takes to prefer any kernel to the first.
	fewestRows = 12
	// habit is the evidence, in nats, that it takes to leave Matérn 5/2 for another smoothness.
	habit = 1.5
)

// Candidate is a kernel with hyperparameters learned on some of the rows.
type Candidate struct {
	learn.Estimate
	Score float64 // half the BIC, so lower is better
}

// Search holds the best kernel so far for a task.
type Search struct {
	task  learn.Task // with all the rows
	rows  learn.Task // with those in use
	best  Candidate
	peaks map[int][]learn.Peak // of y on all the rows, by input

	refined     *kernel.Kernel // the best kernel after the last Refine
	unexplained float64        // the variance of the best kernel's leave-one-out errors
}

// Begin fits Matérn 5/2 to a few hundred of the task's rows.
func Begin(ctx context.Context, task learn.Task) (*Search, error) {
	s := &Search{task: task, rows: task, peaks: map[int][]learn.Peak{}}
	if task.Data.Len() > searchRows*5/4 {
		s.rows.Data = task.Subset(searchRows)
	}
	estimate, err := search(ctx, s.rows, term("matern52", nil))
	if err != nil {
		return nil, err
	}
	s.best = s.candidate(estimate)
	return s, nil
}

// Best returns the best kernel so far.
func (s *Search) Best() Candidate { return s.best }

// Explore looks for seasons, trends, further scales and another smoothness, on the rows in use.
func (s *Search) Explore(ctx context.Context) error {
	const rounds = 3
	for range rounds {
		before := len(s.summands())
		for _, step := range []func(context.Context) error{s.addSeason, s.Refine, s.addTerm, s.reshapeSeasons, s.Refine} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		if len(s.summands()) <= before {
			break
		}
	}
	return s.try(ctx, s.walks())
}

// Refine drops summands that earn nothing, and reconsiders the smoothness of each.
func (s *Search) Refine(ctx context.Context) error {
	if s.refined == s.best.Kernel {
		return nil
	}
	defer func() { s.refined = s.best.Kernel }()
	if err := s.try(ctx, s.withoutEach()); err != nil {
		return err
	}
	for i := range s.summands() {
		if err := s.try(ctx, s.smoothnesses(i)); err != nil {
			return err
		}
	}
	return nil
}

// Widen moves the search to more of the task's rows, and reports whether there were more.
func (s *Search) Widen(ctx context.Context, rows int) (bool, error) {
	if min(rows, s.task.Data.Len()) <= s.rows.Data.Len() {
		return false, nil
	}
	s.rows.Data, s.best.Score = s.task.Subset(rows), math.Inf(1)
	return true, s.try(ctx, []proposal{s.propose(s.summands()...)})
}

// Task returns the task, with all its rows.
func (s *Search) Task() learn.Task { return s.task }

// Start returns the best kernel as an estimate for the whole task, ready to descend from.
func (s *Search) Start() learn.Estimate {
	return learn.New(s.task, s.best.Kernel).From(s.best.Kernel, s.best.Noise)
}

// Finish learns the best kernel exactly, on all the rows. A lone stationary term gets the same search as if the user had named it.
func (s *Search) Finish(ctx context.Context) (learn.Estimate, error) {
	if expr := s.best.Kernel.Restart(); isStationary(expr) {
		return search(ctx, s.task, term(expr.Term.Kind, expr.Term.On))
	}
	from := s.Start()
	return from.Learner.Finish(ctx, from)
}

func search(ctx context.Context, task learn.Task, expr kernel.Expr) (learn.Estimate, error) {
	k, err := kernel.Bind(expr, task.Data.Inputs, task.Data.X)
	if err != nil {
		return learn.Estimate{}, err
	}
	return learn.New(task, k).Search(ctx)
}

// proposal is a kernel to try, with starts written into it.
type proposal struct {
	expr  kernel.Expr
	noise float64
}

func (s *Search) propose(summands ...kernel.Expr) proposal {
	return proposal{kernel.Join(kernel.Sum, summands...), s.best.Noise}
}

// summands returns those of the best kernel, each parameter starting at its value.
func (s *Search) summands() []kernel.Expr { return s.best.Kernel.Restart().Operands(kernel.Sum) }

// starts binds the proposals, less any that have too many terms or parameters.
func (s *Search) starts(proposals []proposal) (field []learn.Estimate) {
	for _, p := range proposals {
		k, err := kernel.Bind(p.expr, s.rows.Data.Inputs, s.rows.Data.X)
		if err != nil || k.Terms() > gp.MaxTerms {
			continue
		}
		if learner := learn.New(s.rows, k); learner.Count()*rowsPerParameter <= s.rows.Data.Len() || learner.Count() <= s.best.Learner.Count() && s.rows.Data.Len() >= fewestRows {
			field = append(field, learner.StartWithNoise(p.noise))
		}
	}
	return field
}

// try descends from each proposal, and keeps the best if it beats the best so far.
func (s *Search) try(ctx context.Context, proposals []proposal) error {
	return s.race(ctx, s.starts(proposals))
}

func (s *Search) race(ctx context.Context, field []learn.Estimate) error {
	if len(field) == 0 || s.best.Stop == learn.NothingToLearn {
		return nil
	}
	toBeat := func(e learn.Estimate) float64 { return s.best.Score - s.penalty(e) }
	field, err := s.rows.On(ctx, s.rows.Data).Descend(ctx, field, learn.Effort{Tolerance: 0.1, Evaluations: 25, ToBeat: toBeat})
	if err != nil {
		return err
	}
	candidates := make([]Candidate, len(field))
	for i, estimate := range field {
		candidates[i] = s.candidate(estimate)
	}
	if winner := slices.MinFunc(candidates, func(a, b Candidate) int { return cmp.Compare(a.Score, b.Score) }); winner.Score < s.best.Score {
		s.best = winner
	}
	return nil
}

func (s *Search) candidate(e learn.Estimate) Candidate { return Candidate{e, e.NLML + s.penalty(e)} }

// penalty is half of log(rows) for each hyperparameter. A learned period pays a whole one more, since it was picked from about that many.
func (s *Search) penalty(e learn.Estimate) float64 {
	count := float64(e.Learner.Count())
	for _, p := range e.Kernel.Learned() {
		if p.Role == kernel.Period {
			count += 2
		}
	}
	penalty := count * math.Log(float64(s.rows.Data.Len())) / 2
	terms := e.Kernel.Restart().Terms()
	for _, t := range terms {
		if t.Kind == "rbf" && s.isSeries(s.firstInput(t)) {
			penalty += 2 * habit // it extrapolates with a confidence that real trends do not bear out
		} else if len(terms) == 1 && t.Kind != "matern52" {
			penalty += habit
		}
	}
	return penalty
}
