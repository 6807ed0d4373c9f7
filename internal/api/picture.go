package api

import (
	"bufio"
	"bytes"
	"cmp"
	"net/http"
	"strings"

	"gpserver/internal/model/gp"
	"gpserver/internal/plot"
)

const (
	defaultPlotWidth = 1000
	mostPlotSamples  = 10
	// picturePolicy keeps an SVG that is opened as a page from doing anything but show.
	picturePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
)

func (s *Server) plotRoutes() {
	for _, file := range []string{"/plot.svg", "/plot.png"} {
		s.route("GET", "/models/{id}"+file, reads, plotModel)
		s.route("GET", "/prior"+file, reads, plotPrior)
		s.route("GET", "/studies/{id}"+file, reads, plotStudy)
	}
}

// framed is embedded in the request of every picture.
type framed struct {
	Width  *int   `json:"width"`
	Height *int   `json:"height"`
	Scale  *int   `json:"scale"`
	Title  string `json:"title"`
}

// frame is a framed that has been checked.
type frame struct {
	plot.Size
	title string
}

func (f framed) frame() (frame, error) {
	size := plot.Size{Width: valueOr(f.Width, defaultPlotWidth), Height: valueOr(f.Height, 0), Scale: valueOr(f.Scale, 1)}
	return frame{size, f.Title}, cmp.Or(
		within("width", f.Width, plot.ShortestSide, plot.LongestSide),
		within("height", f.Height, plot.ShortestSide, plot.LongestSide),
		within("scale", f.Scale, 1, plot.LargestScale))
}

func within(name string, given *int, low, high int) error {
	if given != nil && (*given < low || *given > high) {
		return errPlot(name, "%s must be from %d to %d, not %d", name, low, high, *given)
	}
	return nil
}

func errPlot(field, format string, args ...any) error {
	return gp.Errorf(gp.Invalid, "invalid_plot", format, args...).At("/" + field)
}

// replyPicture draws a figure in the format that the path ends in.
func (x *exchange) replyPicture(figure *plot.Figure, in frame) error {
	figure.Title = cmp.Or(in.title, figure.Title)
	contentType, render := "image/svg+xml", figure.SVG
	if strings.HasSuffix(x.r.URL.Path, ".png") {
		contentType, render = "image/png", figure.PNG
	}
	cost, err := figure.Cost(in.Size)
	if err != nil {
		return err
	}
	var picture bytes.Buffer
	if err := x.call.Run(x.ctx, "the picture", cost, func() error { return render(&picture, in.Size) }); err != nil {
		return err
	}
	x.w.Header().Set("Content-Security-Policy", picturePolicy)
	x.w.Header().Set("Cache-Control", "no-cache")
	return x.stream(http.StatusOK, []string{contentType}, func(w *bufio.Writer) error {
		_, err := picture.WriteTo(w)
		return err
	})
}
