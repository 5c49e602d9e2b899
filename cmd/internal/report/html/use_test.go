package html_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// aroundTheDrain is a link to the slow drain's 200 seconds.
const aroundTheDrain = "#view=timeline&from=2021-11-30T02:09:00.000Z&to=2021-11-30T02:12:20.000Z"

func TestInABrowser(t *testing.T) {
	browser, report := newBrowser(t), render(t, "analyze", slowDrain)
	for _, use := range []struct {
		name string
		run  func(*tab)
	}{
		{"follow an incident to its evidence", followIncident},
		{"zoom and pan", zoomAndPan},
		{"measure", measure},
		{"search and filter", searchAndFilter},
		{"restore a link", restoreLink},
		{"a link that makes no sense", senselessLink},
		{"keyboard", useKeyboard},
		{"sources", seeSources},
		{"scripts off", readWithoutScripts},
	} {
		t.Run(use.name, func(t *testing.T) { use.run(newTab(browser, t, report)) })
	}
	t.Run("one object's timeline", func(t *testing.T) {
		p := newTab(browser, t, render(t, "timeline", slowDrain, "--object", "xtjjv", "--tz", "+02:00")).open("")
		p.awaitDrawn("eviction-wait 34s")
		p.awaitDrawn("04:10")
		p.awaitText("#panel .entry time", "04:09:52")
		p.awaitText("#panel .silence", "60s of silence")
	})
	t.Run("what a write changed", func(t *testing.T) {
		p := newTab(browser, t, render(t, "timeline", scaledUp(t), "--object", "deploy/api")).open("")
		p.click(".entry:last-of-type summary")
		p.awaitText(".changes tr", "spec.replicas2 → 5")
	})
	t.Run("a line that proves two findings", func(t *testing.T) {
		p := newTab(browser, t, render(t, "analyze", twoWebhooks(t))).open("")
		p.awaitText(".chart text", "up to 10s")
		p.click(".proof a")
		p.awaitText("#panel h2", "check.example.com")
		p.await(`document.querySelector('.proof a[aria-current]')`)
	})
	t.Run("5,000 objects", func(t *testing.T) {
		p := newTab(browser, t, render(t, "analyze", manyPods(t, 5000))).open("#view=timeline")
		p.awaitText("#shown", "5,050 objects")
		p.do(chromedp.KeyEvent("2" + kb.End))
		p.awaitDrawn("web-4999")
		if texts := evaluate[int](p, `drawn.length`); texts > 200 {
			t.Errorf("one frame drew %d texts, so more than the rows in view", texts)
		}
	})
}

func followIncident(p *tab) {
	p.open("")
	p.awaitText(".incident h2", "Drain of node/master-2 took 153s")
	for _, label := range []string{"34s", "70s", "90s limit"} {
		p.awaitText(".incident .chart text", label)
	}
	p.click(`.incident .row:has([data-phase=eviction-wait])`)
	p.awaitText("#panel h2", "blocked for 34s")
	p.awaitText("#panel .where", "master-0-audit.log:4")
	p.awaitText(`#panel .cited[data-line="4"]`, `"code":429`)
	p.awaitText(`#panel [data-line="3"]`, `"kind":"Event"`)

	p.click(".proof a[href*=previous]")
	p.awaitText("#panel .chosen .cited", "global timeout reached")

	p.click("a[data-incident]")
	p.awaitText("#scope", "Only incident 1")
	p.do(chromedp.NavigateBack())
	p.awaitText(".incident h2", "Drain of")
}

func zoomAndPan(p *tab) {
	p.open(aroundTheDrain)
	p.click("#zoom-in")
	p.awaitState("from", "2021-11-30T02:09:50.000Z")
	p.awaitState("to", "2021-11-30T02:11:30.000Z")
	p.do(chromedp.KeyEvent("2" + kb.ArrowRight))
	p.awaitState("from", "2021-11-30T02:10:05.000Z")
	p.do(chromedp.DragAndDropXY(700, 500, 1000, 500))
	p.await(`/from=2021-11-30T02:09:3/.test(location.hash)`)
	p.click("#zoom-all")
	p.awaitState("from", "")
}

func measure(p *tab) {
	p.open(aroundTheDrain)
	const labelInset = 6
	from, to, axis := p.awaitDrawn("eviction-wait 34s"), p.awaitDrawn("shutdown ≤70s"), p.awaitDrawn("02:10")
	p.do(chromedp.DragAndDropXY(from.X-labelInset+2, axis.Y, to.X-labelInset+2, axis.Y))
	p.awaitDrawn("34.0s")
	p.await(`location.hash.includes('measure=2021-11-30T02:09:18.31')`)
}

func searchAndFilter(p *tab) {
	p.open(aroundTheDrain)
	p.do(chromedp.SendKeys(chromedp.CSS("#search"), "wg4jx pending"))
	p.awaitText("#shown", "1 of ")
	p.awaitState("q", "wg4jx pending")

	p.open("#q=InFlightRequestsDrained+xtjjv").awaitText("#shown", "1 of ")
	p.open("#q=nothing-says-this").awaitDrawn("No object matches")
	p.open("#view=timeline&severity=error").awaitText("#shown", "0 of ")
	p.open("#source=audit&object="+slowPod).awaitText("#panel .entry", "delete 200")
	p.await(`![...document.querySelectorAll('.entry')].some(e => e.textContent.includes('in-flight'))`)
	p.open("#view=timeline&group=namespace").awaitDrawn("deployment")
}

func restoreLink(p *tab) {
	p.open(aroundTheDrain)
	bar := p.awaitDrawn("shutdown ≤70s")
	p.do(chromedp.MouseClickXY(bar.X, bar.Y))
	p.awaitState("object", slowPod)
	p.awaitText("#panel .chosen", "SIGTERM")

	p.open(evaluate[string](p, `location.hash`))
	p.awaitText("#panel h2", "apiserver-6679c4cf97-xtjjv")
	p.awaitText("#panel .chosen", "SIGTERM")
	p.awaitDrawn("2021-11-30 UTC · 200s in view")
}

func senselessLink(p *tab) {
	p.open("#view=none&incident=-7&only=x&finding=0&from=then&measure=/&at=%zz&object=pod/a/it's-gone")
	p.awaitText("#panel .command", `--object 'pod/a/it'"'"'s-gone'`)
	p.awaitDrawn("master-2")
}

func useKeyboard(p *tab) {
	p.open("")
	p.do(chromedp.KeyEvent("2" + kb.ArrowDown))
	p.awaitText("#spoken", "pod/")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.awaitText("#panel h3", "Timeline")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.await(`document.getElementById('panel').hidden`)

	ink := evaluate[string](p, `drawn[0].ink`)
	p.do(chromedp.KeyEvent("t"))
	p.await(`drawn[0].ink !== %s`, ink)

	p.do(chromedp.KeyEvent("/"))
	p.await(`document.activeElement.id === 'search'`)
}

func seeSources(p *tab) {
	p.open("")
	p.click("nav a[data-view=sources]")
	p.awaitText(".coverage", "audit log")
	p.awaitText(".sources td", "kubelet logs")
	p.do(chromedp.SendKeys(chromedp.CSS("#file-search"), "master-0-audit"))
	p.awaitText("#files code", "audit_logs/kube-apiserver/master-0-audit.log")
}

func readWithoutScripts(p *tab) {
	if _, err := chromedp.Call(p.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		p.Fatal(err)
	}
	p.do(chromedp.Navigate(p.address))
	p.awaitText(".incident h2", "Drain of node/master-2")
	p.awaitText(".chain", "eviction-blocked")
	p.awaitText(".chart text", "90s limit")
	p.awaitText(".proof pre", "global timeout reached")
	p.awaitText(".sources td", "kubelet logs")
	p.await(`!document.querySelector('.live') && !document.getElementById('search').checkVisibility()`)
}

// manyPods writes a dump of pods that started one after another on 50 nodes.
func manyPods(t testing.TB, pods int) string {
	t.Helper()
	var dump strings.Builder
	for i := range pods {
		minute := fmt.Sprintf("2024-03-01T10:%02d", i*60/pods)
		fmt.Fprintf(&dump, `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web-%04d","namespace":"shop","creationTimestamp":"%[2]s:00Z"},
"spec":{"nodeName":"node-%02[3]d"},"status":{"phase":"Running","conditions":[
{"type":"PodScheduled","status":"True","lastTransitionTime":"%[2]s:09Z"},{"type":"Ready","status":"True","lastTransitionTime":"%[2]s:50Z"}]}}
`, i, minute, i%50)
	}
	return saved(t, "pods.json", dump.String())
}

// scaledUp writes an audit log in which a deployment goes from 2 replicas to 5.
func scaledUp(t *testing.T) string {
	t.Helper()
	var log strings.Builder
	for _, replicas := range []int{2, 5} {
		fmt.Fprintf(&log, `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"RequestResponse","auditID":"a%[1]d","stage":"ResponseComplete",`+
			`"requestURI":"/apis/apps/v1/namespaces/shop/deployments/api","verb":"update","user":{"username":"admin"},`+
			`"objectRef":{"resource":"deployments","namespace":"shop","name":"api","apiGroup":"apps"},"responseStatus":{"code":200},`+
			`"responseObject":{"kind":"Deployment","apiVersion":"apps/v1","metadata":{"name":"api","namespace":"shop"},"spec":{"replicas":%[1]d}},`+
			`"requestReceivedTimestamp":"2024-03-01T10:0%[1]d:00.000000Z","stageTimestamp":"2024-03-01T10:0%[1]d:00.010000Z"}`+"\n", replicas)
	}
	return saved(t, "audit.log", log.String())
}

// twoWebhooks writes an audit log in which each request passes a webhook that fails open, and is stopped by another.
func twoWebhooks(t *testing.T) string {
	t.Helper()
	var log strings.Builder
	for i := range 3 {
		fmt.Fprintf(&log, `{"auditID":"a%[1]d","stage":"ResponseComplete","requestURI":"/api/v1/namespaces/shop/pods","verb":"create","user":{"username":"ci"},`+
			`"responseStatus":{"code":500,"message":"failed calling webhook \"check.example.com\": Post \"https://check.policy.svc:443/?timeout=10s\": context deadline exceeded"},`+
			`"annotations":{"failed-open.mutation.webhook.admission.k8s.io/round_0_index_0":"inject.example.com"},`+
			`"requestReceivedTimestamp":"2024-03-01T10:00:%[1]d0.000000Z","stageTimestamp":"2024-03-01T10:00:%[2]d0.010000Z"}`+"\n", i, i+1)
	}
	return saved(t, "audit.log", log.String())
}

func BenchmarkReportOf5000Pods(b *testing.B) {
	dump := manyPods(b, 5000)
	for b.Loop() {
		b.ReportMetric(float64(len(render(b, "analyze", dump))), "page-bytes")
	}
}
