package api

import (
	"cmp"

	"gpserver/internal/plot"
	"gpserver/internal/study"
)

func plotStudy(x *exchange) error {
	var r framed
	if err := x.decode(&r); err != nil {
		return err
	}
	frame, err := r.frame()
	if err != nil {
		return err
	}
	state, err := x.call.Study(x.ctx, x.ref)
	if err != nil {
		return err
	}
	trials := make([]plot.Trial, len(state.Trials))
	for i, trial := range state.Trials {
		if trials[i].Failed = trial.State == study.Failed; trial.State == study.Complete {
			trials[i].Value = &trial.Value
		}
	}
	return x.replyPicture(plot.Study(cmp.Or(state.Name, "Study"), state.Goal == study.Maximize, trials, frame.Width), frame)
}
