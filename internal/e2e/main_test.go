package e2e

import (
	"math"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

// object is a JSON object.
type object = map[string]any

type prediction struct {
	Mean    []float64 `json:"mean"`
	VarF    []float64 `json:"var_f"`
	VarY    []float64 `json:"var_y"`
	Version int       `json:"version"`
}

// fitSine does the first half of the main job: it fits the model "sine" with the default settings.
func fitSine(t *testing.T, c Client) {
	t.Helper()
	var x, y []float64
	for i := range 40 {
		x = append(x, float64(i)/4)
		y = append(y, math.Sin(x[i])+0.02*math.Sin(float64(i*i)))
	}
	c.Must(t, "PUT", "/models/sine?wait=100", object{"x": x, "y": y}, nil)
}

// checkSine does the second half.
func checkSine(t *testing.T, c Client) {
	t.Helper()
	var p prediction
	c.Must(t, "GET", "/models/sine/predict?x=2.1", nil, &p)
	if math.Abs(p.Mean[0]-math.Sin(2.1)) > 0.05 || p.VarF[0] <= 0 || p.VarY[0] <= p.VarF[0] {
		t.Errorf("sin(2.1) is %.3f, but the prediction is %+v", math.Sin(2.1), p)
	}
}

func TestAnAcknowledgedModelSurvivesAKill(t *testing.T) {
	server := Start(t)
	fitSine(t, server.Client)
	server.Kill()
	server.Resume()
	checkSine(t, server.Client)
}
