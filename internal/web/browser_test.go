package web_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"gpserver/internal/e2e"
	"gpserver/internal/need"
)

var screenshots = flag.String("screenshots", "", "a folder to save screenshots in")

func TestMain(m *testing.M) { e2e.Main(m) }

// tab is a browser's view of a server of its own. A script error or a breach of the page's policy fails the test.
type tab struct {
	t      *testing.T
	ctx    context.Context
	server *e2e.Server
	files  string // the folder of uploads and downloads
}

func open(t *testing.T, width int64, flags ...string) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(need.Tool(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	b := &tab{t: t, server: e2e.Start(t, flags...), files: t.TempDir()}
	limited, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	allocator, stop := chromedp.NewExecAllocator(limited, options...)
	t.Cleanup(stop)
	var closeTab func()
	b.ctx, closeTab = chromedp.NewContext(allocator)
	b.do(chromedp.EmulateViewport(width, 800))
	if _, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: b.files}); err != nil {
		t.Fatal(err)
	}
	messages, watched := chromedp.Console(b.ctx), make(chan struct{})
	go func() {
		defer close(watched)
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Type == "error" && message.Source != "network") {
				t.Errorf("the console says: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		<-watched
	})
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b *tab, script string) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", script, err)
	}
	return result
}

func (b *tab) visit(fragment string) { b.do(chromedp.Navigate(b.server.URL + "/" + fragment)) }

func (b *tab) until(condition string, arguments ...any) {
	b.t.Helper()
	poll := chromedp.PollFunction[bool](condition, chromedp.WithPollingArgs(arguments...),
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(time.Minute))
	if _, err := chromedp.Run(b.ctx, poll); err != nil {
		b.t.Fatalf("%s %v: %v; the page says:\n%s", condition, arguments, err, evaluate[string](b, "document.body.innerText"))
	}
}

// see waits until the page shows each text.
func (b *tab) see(texts ...string) {
	b.t.Helper()
	b.until("(texts) => texts.every((text) => document.body.innerText.includes(text))", texts)
}

// seePlot waits until the picture is drawn, and its command holds the given text.
func (b *tab) seePlot(text string) {
	b.t.Helper()
	b.until("(text) => document.querySelector('.plot')?.naturalWidth > 0 && document.querySelector('.plot ~ .slot code').innerText.includes(text)", text)
}

// tabTo presses Tab until the focus is on the control of that name or text.
func (b *tab) tabTo(name string) {
	b.t.Helper()
	for range 60 {
		b.press("\t")
		if evaluate[string](b, "((e) => e.labels?.[0]?.innerText ?? e.innerText)(document.activeElement).split('\\n')[0]") == name {
			return
		}
	}
	b.t.Fatalf("the keyboard does not reach %q", name)
}

func (b *tab) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

func (b *tab) write(name, content string) string {
	path := filepath.Join(b.files, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		b.t.Fatal(err)
	}
	return path
}

func (b *tab) choose(path string) {
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}

func (b *tab) downloaded(name string) string {
	var content []byte
	e2e.Await(b.t, "the download of "+name, func() bool {
		content, _ = os.ReadFile(filepath.Join(b.files, name))
		return len(content) > 0
	})
	return string(content)
}

// runCurl runs the page's last command that holds the given text, as a reader who pastes it would.
func (b *tab) runCurl(text string) (output string) {
	b.t.Helper()
	need.Tool(b.t, "curl")
	var found string
	for _, command := range evaluate[[]string](b, "[...document.querySelectorAll('.curl code')].map((code) => code.textContent)") {
		if strings.Contains(command, text) {
			found = command
		}
	}
	if found == "" {
		b.t.Fatalf("no command holds %q", text)
	}
	return e2e.Run(b.t, b.files, need.Tool(b.t, "bash"), "-c", "GPSERVER_KEY="+b.server.Key+"; "+found)
}

// look checks that nothing is wider than the window, and saves a screenshot if they are wanted.
func (b *tab) look(name string) {
	b.t.Helper()
	if evaluate[bool](b, "document.documentElement.scrollWidth > innerWidth") {
		b.t.Errorf("%s is wider than the window", name)
	}
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
