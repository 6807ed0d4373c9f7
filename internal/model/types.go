package model

import "gpserver/internal/model/gp"

// Spec holds the settings of a fit. The zero value of each field means its default.
// It is stored as JSON. Noise known for each row travels with the data, in gp.Data.Noise.
type Spec struct {
	Kernel         string   `json:"kernel,omitzero"`
	NoiseVariance  *float64 `json:"noise_variance,omitzero"`
	PriorMean      *float64 `json:"prior_mean,omitzero"`
	Transform      string   `json:"transform,omitzero"`
	Hyperprior     string   `json:"hyperprior,omitzero"`
	Method         string   `json:"method,omitzero"`
	InducingPoints int      `json:"inducing_points,omitzero"`
	Neighbors      int      `json:"neighbors,omitzero"`
}

// Fitted is the outcome of a fit. With the data, it is all that Restore needs. It is stored as JSON.
type Fitted struct {
	Method        string       `json:"method"`
	Kernel        string       `json:"kernel"`         // with every parameter given
	NoiseVariance float64      `json:"noise_variance"` // the average, if each row has its own
	PerRowNoise   bool         `json:"per_row_noise,omitzero"`
	PriorMean     float64      `json:"prior_mean"`
	MeanLearned   bool         `json:"mean_learned,omitzero"`
	MeanVariance  float64      `json:"mean_variance,omitzero"` // of a learned mean
	Transform     string       `json:"transform"`
	Neighbors     int          `json:"neighbors,omitzero"` // of vecchia
	Inducing      []int        `json:"inducing,omitzero"`  // the training rows that serve as inducing points
	Report        Report       `json:"fit"`
	Warnings      []gp.Warning `json:"warnings"`
}

// Report says how a fit went.
type Report struct {
	NLML        float64 `json:"nlml"`
	NLMLKind    string  `json:"nlml_kind"`
	Hyperprior  string  `json:"hyperprior"`
	Iterations  int     `json:"iterations"`
	Evaluations int     `json:"evaluations"`
	Stop        string  `json:"stop"`
	Jitter      float64 `json:"jitter"`
	Seconds     float64 `json:"seconds"`
}

// Progress is the state of a running fit.
type Progress struct {
	Evaluations int      `json:"evaluations"`
	NLML        *float64 `json:"nlml"` // the best on all rows; nil until there is one
	Seconds     float64  `json:"seconds"`
}

// Cost estimates what a piece of work takes.
type Cost = gp.Cost

// Query asks for predictions at the rows of X.
type Query struct {
	X       gp.Rows
	Outputs []string  // nil means mean, var_f and var_y
	Level   float64   // of intervals; 0 means 0.95
	Noise   []float64 // of the new observations: nil for the model's, one value for all, or one for each row
}

// Prediction holds the outputs that a Query asked for; the others are empty.
type Prediction struct {
	Mean, VarF, VarY, Median []float64
	IntervalF, IntervalY     gp.Rows // low and high
	CovF, CovY               gp.Rows
	Gradient                 gp.Rows
	Components               []Component
}

// Component is the share of one top-level summand of the kernel in a prediction.
type Component struct {
	Kernel string    `json:"kernel"`
	Mean   []float64 `json:"mean"`
	VarF   []float64 `json:"var_f"`
}

// Draw asks for joint samples at the rows of X.
type Draw struct {
	X     gp.Rows
	Count int
	Seed  uint64
	Of    string // "f" or "y"; empty means "f"
}

// Score measures predictions against values that they did not see.
type Score struct {
	RMSE             float64    `json:"rmse"`
	MAE              float64    `json:"mae"`
	R2               *float64   `json:"r2"` // nil where y is constant
	NLPD             float64    `json:"nlpd"`
	Level            float64    `json:"level"`
	Coverage         float64    `json:"coverage"`
	CoverageInterval [2]float64 `json:"coverage_interval"`
}

// Diagnostics scores each training row against the prediction from all the others.
type Diagnostics struct {
	Score
	Rows      []int       `json:"rows,omitzero"` // which rows Mean and VarY describe; nil means all
	Mean      []float64   `json:"mean"`
	VarY      []float64   `json:"var_y"`
	Z         []float64   `json:"z"` // standardised residuals, on the scale that the GP models
	Outliers  []Outlier   `json:"outliers"`
	Relevance []Relevance `json:"relevance"`
}

// Outlier is a training row that the other rows cannot explain.
type Outlier struct {
	Row  int     `json:"row"`
	Y    float64 `json:"y"`
	Mean float64 `json:"mean"`
	Z    float64 `json:"z"`
}

// Relevance is an input's share in the movement of the mean. The shares add up to 1, or are all 0.
type Relevance struct {
	Input string  `json:"input"`
	Share float64 `json:"share"`
}

// Candidate is one kernel's result in a comparison.
type Candidate struct {
	Kernel  string  `json:"kernel"`
	NLML    float64 `json:"nlml"`
	BIC     float64 `json:"bic"`
	LOONLPD float64 `json:"loo_nlpd"`
}
