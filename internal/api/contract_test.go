package api

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
)

func TestTheContractListsEveryRoute(t *testing.T) {
	if err := document().Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	listed := map[string]bool{}
	for path, item := range document().Paths.Map() {
		for method := range item.Operations() {
			listed[method+" "+path] = true
		}
	}
	_ = chi.Walk(start(t, setup{}).router, func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		isPage := path == "/" || path == "/docs" || strings.HasSuffix(path, "/*")
		if !listed[method+" "+path] && !isPage {
			t.Errorf("the contract lacks %s %s", method, path)
		}
		delete(listed, method+" "+path)
		return nil
	})
	if len(listed) > 0 {
		t.Errorf("the server lacks %v", listed)
	}
}

func TestTheExamplesOfModelsWork(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/m", smallFit).want(201)
	for path, item := range document().Paths.Map() {
		if item.Post == nil || item.Post.RequestBody == nil || strings.HasPrefix(path, "/studies") {
			continue
		}
		example := must(json.Marshal(item.Post.RequestBody.Value.Content["application/json"].Example))
		if a := r.do("POST "+strings.Replace(path, "{id}", "m", 1), string(example)); a.status >= 300 {
			t.Errorf("the example of %s gave %s", path, a.body)
		}
	}
}

func TestTheDocsNeedNoOtherSite(t *testing.T) {
	r := start(t, setup{keys: "secret"})
	page := r.do("GET /docs", "").want(200, "/openapi.yaml")
	links := regexp.MustCompile(`(?:src|href)="([^"]+)"`).FindAllStringSubmatch(page.body, -1)
	if len(links) == 0 {
		t.Fatal("the page loads nothing")
	}
	for _, link := range links {
		if !strings.HasPrefix(link[1], "/docs/") {
			t.Fatalf("the page loads %s", link[1])
		}
		r.do("GET "+link[1], "").want(200)
	}
	r.do("GET /openapi.yaml", "").want(200, "openapi: 3")
}
