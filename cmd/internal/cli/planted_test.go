package cli

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// planted matches every planted value, each of which has a number of its own.
var planted = regexp.MustCompile(`(?i)Plant\d\d`)

var plantedLines = []string{
	"Authorization: Bearer Plant01abcdefghijklmnop",
	"token eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJQbGFudCJ9Plant02.c2lnbmF0dXJlPlant03 expired",
	"logged in with sha256~Plant04abcdefghijklmnopqrstuvwxyz0123456789",
	"dial postgres://app:Plant05@db:5432/shop",
	"exec /bin/app --password Plant06 --db-password=Plant07",
	"AWS_SECRET_ACCESS_KEY=Plant08abcdefghijklmnopqrstuvwxyz0123456 AKIAPLANT09ABCDEFGHI",
	"AccountKey=Plant10abcdefgh==;EndpointSuffix=core AIzaPlant11abcdefghijklmnopqrstuvwxyz01",
	`pull secret {"auths":{"registry.example":{"auth":"Plant12abcd"}}}`,
	`key -----BEGIN RSA PRIVATE KEY-----\nMIIEPlant13\n-----END RSA PRIVATE KEY-----`,
}

var plantedKey = []string{
	"-----BEGIN PRIVATE KEY-----",
	"MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQCPlant20abcdef",
	"Plant21bcDEFghiJKLmnoPQRstuVWXyz0123456789+/abcDEFghiJKLmnoPQRst",
	"Plant22bcDEFghiJKLmnoPQRstuVWXyz0123456789+/abcDEFghiJKLmnoPQRst",
	"Plant23bcDEFghiJKLmnoPQRstuVWXyz0123456789+/abcDEFghiJKLmnoPQRst",
	"Plant24bcDEFghiJKLmnoPQRstuVWXyz0123456789+/abcDEFghiJKLmnoPQRst",
	"Plant25bcDEFghiJKLmnoPQRstuVWXyz0123456789+/abcDEFghiJKLmnoPQRst",
	"Plant26bcDEFghiJKLmnoPQRstuVWXyz0123456789+/abcDEFghiJKLmnoPQRst",
	"Plant27bcDEFghiJKLmnoPQR",
	"-----END PRIVATE KEY-----",
}

const plantedPod = `---
apiVersion: v1
kind: Pod
metadata: {name: NAME, namespace: shop, creationTimestamp: "2024-03-05T09:59:00Z"}
spec:
  nodeName: node-1
  containers:
  - name: app
    args:
    - --password
    - Plant30
    env:
    - name: DB_PASSWORD
      value: Plant31
    - name: SIGNING
      value: |
        KEY
status:
  phase: Running
  containerStatuses:
  - name: app
    restartCount: 9
    state:
      waiting: {reason: CrashLoopBackOff}
    lastState:
      terminated:
        exitCode: 1
        message: 'fatal: cannot reach redis://:Plant32@cache'
        finishedAt: "2024-03-05T10:00:40Z"
`

const plantedSecret = `apiVersion: v1
data:
  plain: Plant40
kind: Secret
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","kind":"Secret","metadata":{"name":"db"},"stringData":{"plain":"Plant41"}}
  creationTimestamp: "2024-03-05T09:59:00Z"
  deletionTimestamp: "2024-03-05T09:59:10Z"
  finalizers: [example.com/keep]
  name: db
  namespace: shop
`

// plantedWrites are a verb, a resource, and the bodies of the request and the response.
var plantedWrites = [][4]string{
	{"create", "secrets", `{"kind":"Secret","metadata":{"name":"db"},"stringData":{"plain":"Plant50"}}`, `{"kind":"Secret","metadata":{"name":"db"},"data":{"plain":"Plant51"}}`},
	{"patch", "secrets", `{"data":{"plain":"Plant52"},"metadata":{"annotations":{"kubectl.kubernetes.io/last-applied-configuration":"{\"data\":{\"plain\":\"Plant53\"},\"kind\":\"Secret\"}\n"}}}`, ""},
	{"patch", "secrets", `[{"op":"replace","path":"/data/plain","value":"Plant54"}]`, ""},
	{"patch", "secrets", `[{"value":"Plant55","op":"add","path":"/data/other"}]`, ""},
	{"list", "secrets", "", `{"kind":"SecretList","items":[{"metadata":{"name":"db"},"data":{"plain":"Plant56"}}]}`},
	{"create", "deployments", `{"kind":"Deployment","metadata":{"name":"db"},"spec":{"template":{"spec":{"containers":[{"name":"app","args":["--token","Plant57"],"env":[{"name":"API_KEY","value":"Plant58"}]}]}}}}`, ""},
	{"patch", "deployments", `{"spec":{"template":{"spec":{"containers":[{"name":"app","env":[{"value":"Plant59","name":"API_KEY"}]}]}}}}`, ""},
	{"create", "configmaps", `{"kind":"ConfigMap","metadata":{"name":"db"},"data":{"app.yaml":"db:\n  password: Plant60\n  port: 1\n","kubeconfig":"users:\n- user:\n    client-key-data: Plant61abcdefghijkl\n"}}`, ""},
	{"create", "tokenreviews", `{"kind":"TokenReview","spec":{"token":"Plant62"}}`, ""},
}

// plantedBundle holds each kind of credential in logs, events, dumps and audit bodies, where findings and stories quote them.
func plantedBundle(t *testing.T) string {
	at := func(second int) string {
		return time.Date(2024, 3, 5, 10, 0, second, 0, time.UTC).Format("2006-01-02T15:04:05.000000Z")
	}
	files := map[string]string{"namespaces/shop/core/secrets.yaml": plantedSecret, "timestamp": "2024-03-05 10:30:00 +0000 UTC\n"}
	logs := map[string][]string{"bare": plantedKey}
	for i, line := range plantedLines {
		logs[fmt.Sprint("line", i)] = []string{"starting", "fatal error: " + line}
		files["events.json"] += fmt.Sprintf(`{"kind":"Event","apiVersion":"v1","metadata":{"name":"e%d","namespace":"shop"},"type":"Warning","reason":"FailedMount",`+
			`"involvedObject":{"kind":"Pod","namespace":"shop","name":"api-bare"},"lastTimestamp":%q,"message":%q}`+"\n", i, at(i), line)
	}
	for _, line := range plantedKey {
		logs["klog"] = append(logs["klog"], "E0305 10:00:00.000000       1 main.go:12] "+line)
		logs["json"] = append(logs["json"], fmt.Sprintf(`{"level":"error","msg":%q}`, line))
		logs["traced"] = append(logs["traced"], "+ echo "+line)
	}
	for name, lines := range logs {
		files["namespaces/shop/core/pods.yaml"] += strings.NewReplacer("NAME", "api-"+name, "KEY", strings.Join(plantedKey, "\n        ")).Replace(plantedPod)
		for i, line := range lines {
			files["namespaces/shop/pods/api-"+name+"/app/app/logs/previous.log"] += at(30+i) + " " + line + "\n"
		}
	}
	for i, write := range plantedWrites {
		event, err := json.Marshal(struct {
			Request  json.RawMessage `json:"requestObject,omitempty"`
			Response json.RawMessage `json:"responseObject,omitempty"`
		}{[]byte(write[2]), []byte(write[3])})
		if err != nil {
			t.Fatal(err)
		}
		files["audit.log"] += fmt.Sprintf(`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"RequestResponse","auditID":"%d","stage":"ResponseComplete",`+
			`"requestURI":"/api/v1/namespaces/shop/%[2]s/db","verb":%q,"user":{"username":"ann"},"objectRef":{"resource":%[2]q,"namespace":"shop","name":"db"},`+
			`"responseStatus":{"code":200},"requestReceivedTimestamp":%[4]q,"stageTimestamp":%[4]q,%s`+"\n", i, write[1], write[0], at(i), event[1:])
	}
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// contents returns the files under a folder by name.
func contents(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = readText(t, folder, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestNoKindOfCredentialGetsOut(t *testing.T) {
	bundle, out := plantedBundle(t), t.TempDir()
	commands := []string{
		"analyze --all", "analyze --out-dir OUT", "compare BUNDLE", "sources", "audit", "audit -o json", "audit -o csv", "audit --jq ..|strings",
		"export --requests -o jsonl --out-dir OUT", "export --requests -o csv --out-dir OUT",
		"timeline --since 1h --all", "timeline --since 1h --all -o html", "timeline --object pod/api-bare -o yaml",
	}
	for _, object := range []string{"secret/db", "deploy/db", "cm/db"} {
		for _, flags := range []string{"--diff", "-o json", "-o html", "-o yaml", "--at 10:20", "--at 10:20 -o json"} {
			commands = append(commands, "timeline --object "+object+" "+flags)
		}
	}
	for _, pod := range []string{"bare", "klog", "json", "traced", "line0"} {
		commands = append(commands, "timeline --all --object pod/api-"+pod, "timeline --all -o html --object pod/api-"+pod, "timeline -o html --object pod/api-"+pod)
	}
	shown := func(command string) []string {
		args := strings.Fields(strings.NewReplacer("BUNDLE", bundle, "OUT", out).Replace(command))
		text := run(t, append(args, bundle)...) + fmt.Sprint(contents(t, out))
		if err := os.RemoveAll(out); err != nil {
			t.Fatal(err)
		}
		if err := os.Mkdir(out, 0o700); err != nil {
			t.Fatal(err)
		}
		return slices.Compact(slices.Sorted(slices.Values(planted.FindAllString(text+unpacked(t, text), -1))))
	}
	unproven := map[string]bool{}
	for _, value := range planted.FindAllString(fmt.Sprint(contents(t, bundle)), -1) {
		unproven[value] = true
	}
	for _, command := range commands {
		if values := shown(command); values != nil {
			t.Errorf("%s shows %v", command, values)
		}
		for _, value := range shown(command + " --no-redact") {
			delete(unproven, value)
		}
	}
	if len(unproven) > 0 {
		t.Errorf("not even --no-redact shows %v, so this test proves nothing about them", slices.Sorted(maps.Keys(unproven)))
	}
}

var packedData = regexp.MustCompile(`H4sI[A-Za-z0-9+/]+=*`)

// unpacked returns the data of the HTML pages in a text.
func unpacked(t *testing.T, text string) (data string) {
	for _, packed := range packedData.FindAllString(text, -1) {
		reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(reader)
		if err != nil {
			t.Fatal(err)
		}
		data += string(content)
	}
	return data
}
