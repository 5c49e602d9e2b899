package html_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/aftwake/aftwake/cmd/internal/cli"
)

const (
	slowDrain = "../../../../fixtures/slow-drain"
	slowPod   = "pod/openshift-apiserver/apiserver-6679c4cf97-xtjjv"
	patience  = time.Minute
)

// render runs the program, and returns the page that it wrote.
func render(t testing.TB, args ...string) string {
	t.Helper()
	var out, errors strings.Builder
	root := cli.NewRoot("aftwake")
	root.SetOut(&out)
	root.SetErr(&errors)
	root.SetArgs(append(args, "-o", "html"))
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &errors)
	}
	return out.String()
}

func saved(t testing.TB, name, content string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// newBrowser starts a headless Chromium, or skips the test.
func newBrowser(t *testing.T) context.Context {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1440, 900), chromedp.WSURLReadTimeout(patience),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0))...)
		t.Cleanup(stop)
		browser, closeBrowser := chromedp.NewContext(allocator)
		t.Cleanup(closeBrowser)
		if err := chromedp.Do(browser); err != nil {
			t.Fatal(err)
		}
		return browser
	}
	t.Skip("no chromium on the PATH; install it to test the HTML report in a browser")
	return nil
}

// tab is a page in the browser. The test fails if it logs anything, or asks for anything but itself.
type tab struct {
	*testing.T
	ctx     context.Context
	address string
}

// spy notes the text that the latest frame of the lanes drew, and where on the screen.
const spy = `{
	const {fillText, setTransform} = CanvasRenderingContext2D.prototype;
	window.drawn = [];
	CanvasRenderingContext2D.prototype.setTransform = function (...args) {
		if (this.canvas.id === 'canvas') drawn = [];
		setTransform.apply(this, args);
	};
	CanvasRenderingContext2D.prototype.fillText = function (text, x, y, width) {
		const {left, top} = this.canvas.getBoundingClientRect();
		if (this.canvas.id === 'canvas') drawn.push({text, ink: this.fillStyle, x: left + x, y: top + y});
		fillText.call(this, text, x, y, width);
	};
}`

func newTab(browser context.Context, t *testing.T, content string) *tab {
	t.Helper()
	file := saved(t, "report.html", content)
	ctx, closeTab := chromedp.NewContext(browser)
	p := &tab{t, ctx, (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()}
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	var watching sync.WaitGroup
	watching.Go(func() {
		for message, err := range messages {
			// Prow puts an element before the page, so that the browser ignores its policy, and says so.
			if err == nil && !strings.Contains(message.Text, "outside the document's <head>") {
				t.Errorf("the console says: %s", message.Text)
			}
		}
	})
	watching.Go(func() {
		for request, err := range requests {
			if err == nil && request.Request.URL != p.address && !strings.HasPrefix(request.Request.URL, "data:") {
				t.Errorf("the page asked for %s", request.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		watching.Wait()
	})
	if _, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: spy}); err != nil {
		t.Fatal(err)
	}
	return p
}

// open loads the page afresh, and waits until its scripts have started.
func (p *tab) open(fragment string) *tab {
	p.Helper()
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(p.address+fragment))
	p.await(`document.querySelector('.live')`)
	return p
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func (p *tab) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func evaluate[T any](p *tab, expression string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return value
}

// await waits until a condition holds. Its arguments are put in as JavaScript values.
func (p *tab) await(condition string, values ...string) {
	p.Helper()
	for _, value := range values {
		quoted, _ := json.Marshal(value)
		condition = strings.Replace(condition, "%s", string(quoted), 1)
	}
	for deadline := time.Now().Add(patience); !evaluate[bool](p, "Boolean("+condition+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("never true: %s\n%s", condition, evaluate[string](p, `[location.hash, drawn.map(d => d.text), document.body.innerText].join('\n')`))
		}
	}
}

func (p *tab) awaitText(selector, text string) {
	p.Helper()
	p.await(`[...document.querySelectorAll(%s)].some(e => e.checkVisibility() && e.textContent.includes(%s))`, selector, text)
}

func (p *tab) awaitState(key, value string) {
	p.Helper()
	p.await(`(new URLSearchParams(location.hash.slice(1)).get(%s) ?? '') === %s`, key, value)
}

type point struct{ X, Y float64 }

// awaitDrawn returns where the lanes show a text that starts so.
func (p *tab) awaitDrawn(text string) point {
	p.Helper()
	found := fmt.Sprintf(`drawn.find(d => d.text.startsWith(%q))`, text)
	p.await(found)
	at := evaluate[[]float64](p, `(({x, y}) => [x, y])(`+found+`)`)
	return point{at[0], at[1]}
}
