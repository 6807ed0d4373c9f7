package service

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"gpserver/internal/store"
	"gpserver/internal/study"
)

func readTrials(ctx context.Context, r store.Reader, studyID string, from int) ([]study.Trial, error) {
	records, err := r.Trials(ctx, studyID, from)
	trials := make([]study.Trial, len(records))
	for i, record := range records {
		trials[i] = study.Trial{ID: record.ID, State: study.State(record.State), Point: record.Point, Value: record.Value}
		if record.Lapsed && trials[i].State == study.Pending {
			trials[i].State = study.Expired
		}
	}
	return trials, err
}

// saveTrials stores the trials that are new or have changed, and gives the new ones their ids.
func (info StudyInfo) saveTrials(ctx context.Context, tx *store.Tx, before, after []study.Trial) error {
	var records []store.Trial
	for place := range after {
		t := &after[place]
		if place >= len(before) {
			t.ID = uuid.NewString()
		} else if t.State == before[place].State {
			continue
		}
		records = append(records, store.Trial{Place: place, ID: t.ID, State: string(t.State), Value: t.Value, Point: t.Point})
	}
	return tx.PutTrials(ctx, info.ID, records, info.lease())
}

// receipt is the outcome of an ask or a tell.
type receipt struct {
	StudyID string `json:"study_id"`
	Places  []int  `json:"places"` // of its trials
}

// choose returns the receipt's trials from among all those of a study, which may have taken the name of a deleted one.
func (r receipt) choose(info StudyInfo, trials []study.Trial) ([]study.Trial, error) {
	if r.StudyID != info.ID || slices.Max(r.Places) >= len(trials) {
		return nil, notFound("study", r.StudyID)
	}
	chosen := make([]study.Trial, len(r.Places))
	for i, place := range r.Places {
		chosen[i] = trials[place]
	}
	return chosen, nil
}

// strictRounds is how often an ask starts again for any trial that has come in meanwhile. After that it does so
// only for one that clashes with its own, so that a stream of quick asks on another replica cannot starve a slow one.
const strictRounds = 2

// Ask adds up to count pending trials to a study, and returns them. The asks of one replica take turns. Each
// computes outside a transaction, and starts again if another replica has added trials meanwhile.
func (c *Call) Ask(ctx context.Context, ref string, count int) (StudyInfo, []study.Trial, error) {
	if err := study.CheckCount(count); err != nil {
		return StudyInfo{}, nil, err
	}
	info, err := c.readStudy(ctx, c.store.Reader, ref)
	if err != nil {
		return info, nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if done, err := c.turns.take(waiting, info.ID); err == nil {
		defer done()
		cost := info.Cost(info.TrialCount, count)
		asked, err := compute(ctx, c, task{what: "the ask", cost: cost}, func() ([]study.Trial, error) {
			for round := 0; ; round++ {
				if asked, err := c.ask(ctx, info, count, round < strictRounds); !errors.Is(err, errOvertaken) || waiting.Err() != nil {
					return asked, err
				}
			}
		})
		if !errors.Is(err, errOvertaken) {
			return info, asked, err
		}
	}
	return info, nil, busy(ctx, "study_busy", "other calls keep the study busy; try again shortly")
}

func (c *Call) ask(ctx context.Context, info StudyInfo, count int, strict bool) ([]study.Trial, error) {
	// The trials are read before the receipt, so that they cannot show the effect of an earlier try that recall has missed.
	trials, err := readTrials(ctx, c.store.Reader, info.ID, 0)
	if err != nil {
		return nil, err
	}
	done, replayed, err := recall[receipt](ctx, c)
	if err == nil && !replayed {
		var asked []study.Trial
		if asked, err = info.Ask(ctx, trials, count); err != nil {
			return nil, err
		}
		done, replayed, err = change(ctx, c, func(tx *store.Tx) (done receipt, err error) {
			trials, done, err = info.addAsked(ctx, tx, trials, asked, strict)
			return done, err
		})
	}
	if err == nil && replayed {
		trials, err = readTrials(ctx, c.store.Reader, info.ID, 0)
	}
	if err != nil {
		return nil, err
	}
	return done.choose(info, trials)
}

// addAsked stores trials that were chosen in the light of the known ones, and returns all that the study then has.
func (info StudyInfo) addAsked(ctx context.Context, tx *store.Tx, known, asked []study.Trial, strict bool) ([]study.Trial, receipt, error) {
	done := receipt{StudyID: info.ID}
	if _, err := lockStudy(ctx, tx, info.ID); err != nil {
		return nil, done, err
	}
	newer, err := readTrials(ctx, tx.Reader, info.ID, len(known))
	if err != nil {
		return nil, done, err
	}
	if len(newer) > 0 && (strict || info.Space.Clash(asked, newer)) {
		return nil, done, errOvertaken
	}
	before := len(known) + len(newer)
	if err := study.CheckRoom(before, len(asked)); err != nil {
		return nil, done, err
	}
	for i := range asked {
		done.Places = append(done.Places, before+i)
	}
	all := slices.Concat(known, newer, asked)
	return all, done, info.saveTrials(ctx, tx, all[:before], all)
}

// Tell records results, all or none, and returns the study with their trials.
func (c *Call) Tell(ctx context.Context, ref string, reports []study.Report) (StudyState, error) {
	info, err := c.readStudy(ctx, c.store.Reader, ref)
	if err != nil {
		return StudyState{}, err
	}
	results, err := info.Space.Read(reports)
	if err != nil {
		return StudyState{}, err
	}
	// The transaction is part of the computation, so that a lack of memory or processors refuses the call before it records.
	return compute(ctx, c, task{what: "the tell", cost: info.Cost(info.TrialCount+len(results), 0)}, func() (StudyState, error) {
		var trials []study.Trial
		done, replayed, err := change(ctx, c, func(tx *store.Tx) (done receipt, err error) {
			trials, done, err = info.addResults(ctx, tx, results)
			return done, err
		})
		if err == nil && replayed {
			trials, err = readTrials(ctx, c.store.Reader, info.ID, 0)
		}
		if err != nil {
			return StudyState{}, err
		}
		state, err := info.state(ctx, trials)
		if err == nil {
			state.Trials, err = done.choose(info, trials)
		}
		return state, err
	})
}

// addResults stores results, and returns all the trials that the study then has.
func (info StudyInfo) addResults(ctx context.Context, tx *store.Tx, results []study.Trial) ([]study.Trial, receipt, error) {
	if _, err := lockStudy(ctx, tx, info.ID); err != nil {
		return nil, receipt{}, err
	}
	before, err := readTrials(ctx, tx.Reader, info.ID, 0)
	if err != nil {
		return nil, receipt{}, err
	}
	after, places, err := study.Record(before, results)
	if err != nil {
		return nil, receipt{}, err
	}
	return after, receipt{StudyID: info.ID, Places: places}, info.saveTrials(ctx, tx, before, after)
}
