package service

import (
	"context"
	"time"

	"gpserver/internal/model/gp"
	"gpserver/internal/store"
	"gpserver/internal/study"
)

// StudySettings are what a study is created with. They are stored as JSON.
type StudySettings struct {
	study.Study
	LeaseSeconds float64 `json:"lease_seconds"` // after which a pending trial expires
}

const (
	longestLease    = 10 * 365 * 24 * 3600
	largestSettings = 256 << 10 // bytes, which every call reads
)

func (s StudySettings) check() error {
	if !(s.LeaseSeconds > 0 && s.LeaseSeconds <= longestLease) {
		return gp.Errorf(gp.Invalid, "invalid_lease", "lease_seconds must be over 0 and at most %d, not %g", longestLease, s.LeaseSeconds).At("/lease_seconds")
	}
	return s.Check()
}

func (s StudySettings) lease() time.Duration {
	return time.Duration(s.LeaseSeconds * float64(time.Second))
}

// agree reports why a caller with other settings cannot join the study.
func (s StudySettings) agree(other StudySettings) error {
	const code, advice = "study_differs", "send the same, use another name, or delete it"
	if name := s.Space.Difference(other.Space); name != "" {
		return gp.Errorf(gp.Conflict, code, "the study exists, and differs in the parameter %s; %s", gp.Quote(name), advice).At("/parameters")
	}
	if s.Goal != other.Goal {
		return gp.Errorf(gp.Conflict, code, "the study exists, with the goal %s; %s", s.Goal, advice).At("/goal")
	}
	return nil
}

// StudyInfo describes a study.
type StudyInfo struct {
	StudySettings
	ID, Name   string
	Created    time.Time
	TrialCount int
}

// StudyState is a study with some of its trials, and the best of them all.
type StudyState struct {
	StudyInfo
	study.Standing
	Trials []study.Trial
}

func (s *Service) describeStudy(record store.Study) (StudyInfo, error) {
	info := StudyInfo{ID: record.ID, Name: record.Name, Created: time.UnixMilli(record.Created).UTC(), TrialCount: record.Trials}
	info.Memo = &s.memo
	err := record.Settings.Decode(&info.StudySettings)
	return info, err
}

func (s *Service) readStudy(ctx context.Context, r store.Reader, ref string) (StudyInfo, error) {
	record, err := find("study", ref, func(ref store.Ref) (store.Study, error) { return r.Study(ctx, ref) })
	if err != nil {
		return StudyInfo{}, err
	}
	return s.describeStudy(record)
}

func lockStudy(ctx context.Context, tx *store.Tx, ref string) (id string, err error) {
	return find("study", ref, func(ref store.Ref) (string, error) { return tx.LockStudy(ctx, ref) })
}

// CreateStudy adds a study, with a name if that is not nil. With join it returns any study that has
// the name already, if their spaces and goals agree, and reports that it has created none.
func (c *Call) CreateStudy(ctx context.Context, name *string, settings StudySettings, join bool) (_ StudyState, created bool, err error) {
	record := store.Study{ID: newID()}
	if name != nil {
		if ref, valid := parseRef(*name); !valid || ref.ID != "" {
			return StudyState{}, false, invalidName(*name)
		}
		record.Name = *name
	}
	if err := settings.check(); err != nil {
		return StudyState{}, false, err
	}
	if record.Settings, err = store.Encode(settings); err != nil {
		return StudyState{}, false, err
	}
	if len(record.Settings) > largestSettings {
		return StudyState{}, false, gp.Errorf(gp.TooLarge, "space_too_large",
			"the parameters take %d KiB as JSON, and the limit is %d; use fewer or shorter choices", len(record.Settings)>>10, largestSettings>>10).At("/parameters")
	}
	type outcome struct {
		ID      string `json:"id"`
		Created bool   `json:"created"`
	}
	done, _, err := change(ctx, c, func(tx *store.Tx) (outcome, error) {
		if fresh, err := tx.InsertStudy(ctx, record); err != nil || fresh {
			return outcome{ID: record.ID, Created: true}, err
		}
		if !join {
			return outcome{}, gp.Errorf(gp.Conflict, "name_taken", "a study has the name %s; choose another, or join it with PUT", gp.Quote(record.Name)).At("/name")
		}
		existing, err := c.readStudy(ctx, tx.Reader, record.Name)
		if err != nil {
			return outcome{}, err
		}
		return outcome{ID: existing.ID}, existing.agree(settings)
	})
	if err != nil {
		return StudyState{}, false, err
	}
	state, err := c.Study(ctx, done.ID)
	return state, done.Created, err
}

// Study returns a study with all its trials, in the order in which they were asked or told.
func (c *Call) Study(ctx context.Context, ref string) (StudyState, error) {
	info, err := c.readStudy(ctx, c.store.Reader, ref)
	if err != nil {
		return StudyState{}, err
	}
	return compute(ctx, c, task{what: "the study", cost: info.Cost(info.TrialCount, 0)}, func() (StudyState, error) {
		trials, err := readTrials(ctx, c.store.Reader, info.ID, 0)
		if err != nil {
			return StudyState{}, err
		}
		return info.state(ctx, trials)
	})
}

func (info StudyInfo) state(ctx context.Context, trials []study.Trial) (StudyState, error) {
	info.TrialCount = len(trials)
	standing, err := info.Standing(ctx, trials)
	return StudyState{StudyInfo: info, Standing: standing, Trials: trials}, err
}

// Studies returns a page of studies, oldest first, and the cursor of the next page.
func (s *Service) Studies(ctx context.Context, page Page) ([]StudyInfo, string, error) {
	records, next, err := paginate(page, func(record store.Study) string { return record.ID },
		func(after string, limit int) ([]store.Study, error) { return s.store.Studies(ctx, after, limit) })
	infos := make([]StudyInfo, len(records))
	for i := 0; err == nil && i < len(records); i++ {
		infos[i], err = s.describeStudy(records[i])
	}
	return infos, next, err
}

// DeleteStudy deletes a study with its trials.
func (c *Call) DeleteStudy(ctx context.Context, ref string) error {
	_, _, err := change(ctx, c, func(tx *store.Tx) (none struct{}, err error) {
		id, err := lockStudy(ctx, tx, ref)
		if err != nil {
			return none, err
		}
		return none, tx.DeleteStudy(ctx, id)
	})
	return err
}
