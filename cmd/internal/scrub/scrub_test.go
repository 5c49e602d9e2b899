package scrub

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// In each text, the credential is what holds "Hunter2".
var planted = []string{
	`Authorization: Bearer Hunter2`,
	`"Authorization": ["Basic Hunter2=="]`,
	`sent bearer abcHunter2def to the proxy`,
	`token eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJ4In0.Hunter2 is expired`,
	`GET /apis/oauth.openshift.io/v1/oauthaccesstokens/sha256~Hunter2Hunter2_x`,
	"-----BEGIN RSA PRIVATE KEY-----\nMIIEHunter2\nHunter2==\n-----END RSA PRIVATE KEY-----",
	"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nHunter2",
	`tls.key is LS0tLS1CRUdJTiBSU0EgUFJJHunter2`,
	`source: data:,%7B%22auths%22%3A%7B%22registry.example%22%3A%7B%22auth%22%3A%22Hunter2%3D%22%7D%7D%7D`,
	`source: data:,-----BEGIN%20RSA%20PRIVATE%20KEY-----%0AMIIE%2BHunter2%0A-----END`,
	`I0305 10:00:00.000000 1 main.go:9] MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQCHunter2abcdef`,
	"10:00:00.1 main.go:9] Hunter2=\n10:00:00.25 main.go:9] -----END PRIVATE KEY-----",
	`dial postgres://app:Hunter2@db:5432/shop`,
	`proxy http://me:p@Hunter2@proxy:3128`,
	`dsn app:Hunter2@tcp(db:3306)/shop`,
	`FLAG: --storage-driver-password="Hunter2 and more"`,
	`app --password Hunter2 --verbose`,
	`app --db-password='x Hunter2'`,
	`oc login -u admin -p Hunter2 https://api:6443`,
	`curl -s -u admin:Hunter2 https://api`,
	`args: ["--token","Hunter2"]`,
	`DB_PASSWORD=a,Hunter2 started`,
	`password: Hunter2`,
	`proxy https://me@corp.example:Hunter2@proxy:8080`,
	`clone https://0123456789abcdefHunter2@git.example/x`,
	`redis-server --requirepass Hunter2`,
	`app --password -Hunter2`,
	`app --password='a"Hunter2'`,
	"\x1b[33mpassword\x1b[0m=Hunter2",
	"\x1b[36mtoken=\x1b[0mHunter2",
	`[{"name":"Authorization","value":"Basic Hunter2"}]`,
	`[{"name":"STORAGE_KEY","value":"Hunter2"},{"name":"SECRET_KEY_BASE","value":"Hunter2"}]`,
	`Invalid value: core.EnvVar{Name:"DB_PASSWORD", Value:"Hunter2"}`,
	`Env:[{Name:DB_PASSWORD Value:Hunter2 ValueFrom:nil}] [{DB_PASSWORD Hunter2 nil}]`,
	`"" is invalid: patch: Invalid value: "map[data:map[foo:Hunter2] metadata:map[]]": illegal base64 data`,
	`Calls failed with “--password Hunter2”.`,
	`app --password=ab&Hunter2 --db-pass=Hunter2`,
	`skopeo copy --src-creds bob:Hunter2 a b`,
	`Server=db;Uid=bob;Pwd=Hunter2;`,
	`clone https://bob:pa/Hunter2@git.example/x`,
	`[{"op":"replace","path":"/spec/containers/0/env/0/value","value":"Hunter2"}]`,
	`/pods/a/exec?command=curl&command=-H&command=Authorization%3A+Bearer+Hunter2&container=a`,
	`/pods/a/exec?command=env&command=PGPASSWORD%3Da%26Hunter2&command=--token&command=Hunter2&stdout=true`,
	`/pods/a/exec?command=psql&command=postgres%3A%2F%2Fbob%3AHunter2%40db`,
	`GET /cb?access_token=Hunter2&state=1`,
	`https://x.blob.core.windows.net/c?sv=1&sig=Hunter2%3D`,
	`DefaultEndpointsProtocol=https;AccountKey=Hunter2==;Suffix=x`,
	`aws_secret_access_key = Hunter2/abc`,
	`key AIzaHunter2aaaaaaaaaaaaaaaaaaaaaaaaaaaa`,
	`clone with ghp_Hunter2aaaaaaaaaaaaaaaaaaaaaaaaaaaaa`,
	`{"aadClientSecret": "Hunter2"}`,
	`{"password": " \"Hunter2\\"}`,
	`{"auths":{"quay.io":{"auth":"Hunter2","email":"a@b"}}}`,
	`pull secret eyJhdXRocyI6Hunter2==`,
	`{"name":"API_TOKEN","value":"Hunter2"}`,
	`EnvVar{Name:DB_PASSWORD,Value:a Hunter2,ValueFrom:nil,}`,
	`{"kind":"Secret","data":{"a":"","b":null,"c":"Hunter2","d":"Hunter2"}}`,
	`{"kind":"Secret","stringData": {"config": "{\"a\":\"}Hunter2\"}", "b": "Hunter2"}}`,
	`PATCH /secrets/db [{"op":"replace","path":"/data/a","value":"Hunter2"}]`,
	`PATCH /secrets/db [{"op":"add","path":"/data","value":{"a":"Hunter2"}}]`,
	`applying map[data:map[a:Hunter2] kind:Secret]`,
	`&Secret{Data:map[string][]byte{a: Hunter2,},}`,
	`{'kind': 'Secret', 'data': {'a': 'Hunter2'}}`,
	"items:\n- kind: Secret\n  data:\n    a: Hunter2\n    b: |\n      url: Hunter2\n",
	`Secret "db" is invalid: data[conn]: Invalid value: "Hunter2": must be x`,
	`{"kind":"Status","details":{"causes":[{"message":"Invalid value: \"Hunter2\": x","field":"spec.env[0].value"}]}}`,
	`{"resourceName":"core/v1/namespaces/a/secrets/b","request":{"data":{"a":"Hunter2"}}}`,
	`{"requestObject":{"data":{"kind":"ConfigMap","a":"Hunter2"}},"objectRef":{"resource":"secrets"}}`,
	`{"objectRef":{"resource":"secrets"},"requestObject":{"data":{"a":"b","c":"Hunter2 cut sho`,
	`{"args":["-a","Hunter2"],"command":["redis-cli"]}`,
	`{"args":["--password","a Hunter2"]}`,
	`{"command":["sh","-c","mysql -uroot -pHunter2 shop"]}`,
	`[{"value":"Hunter2","path":"/spec/helm/parameters/3/value","op":"replace"}]`,
	`{"env":[{"value":"Hunter2"}]}`,
	`{"password":{"value":"Hunter2"},"passwords":["Hunter2"]}`,
	"- value: Hunter2\n  name: DB_PASSWORD",
	"- name: DB_PASSWORD\n  value: |\n    a\n    Hunter2\n",
	"  \"name\": \"DB_PASSWORD\",\n  \"value\": \"Hunter2\"\n},",
	"password:\n  Hunter2\nport: 1",
	"token: >-\n  a\n\n  Hunter2\n",
	`<property name="db.password" value="Hunter2"/> <entry key="password">Hunter2</entry>`,
	"<name>fs.secret.key</name>\n<value>Hunter2</value> <a:Password><![CDATA[<Hunter2]]></a:Password>",
	`ENV["PASSWORD"] = "a Hunter2"`,
	`machine git.example login bob password Hunter2`,
	`CREATE USER a IDENTIFIED BY 'Hunter2'`,
	`Proxy-Authorization: Digest username="a", response="Hunter2"`,
	`map[Authorization:[Custom Hunter2] Cookie:[a=1; b=Hunter2]]`,
	"    Environment:\n      API_TOKEN:          Hunter2\n      POSTGRES_PASSWORD:  Hunter2\nConditions:",
	`2024-03-05T10:00:00Z password: correct Hunter2 battery`,
	`password=(a)Hunter2`,
	`the password is Hunter2`,
	"app --password \\\n  Hunter2",
	`sshpass -p Hunter2 ssh a`,
	`ldapsearch -x -D cn=admin -w Hunter2`,
	`rabbitmqctl add_user bob Hunter2`,
	`htpasswd -bc users bob Hunter2`,
	`kubectl create secret generic a --from-literal=conn=Hunter2`,
	`openssl rsa -passin pass:Hunter2`,
	`hook ([sh -c mysql -uroot -p"Hunter2" -e "flush tables"]) failed`,
	`mysqladmin -uroot -p'a Hunter2' shutdown`,
	`sshpass -p "a Hunter2" ssh a`,
	`curl -u admin:'Hunter2' https://api`,
	`cqlsh -u cassandra -p Hunter2`,
	`smbclient //h/s -U admin%Hunter2`,
	`mc alias set m http://m:9000 admin Hunter2`,
	`vault login Hunter2`,
	`map[Accept:[*/*] X-Api-Key:[Hunter2] X-Auth-Token:[a Hunter2] password:[Hunter2]]`,
	`http.Header{"X-Api-Key":[]string{"a", "Hunter2"}} {'token': ['Hunter2']}`,
	`params=[('user', 'app'), ('password', 'Hunter2')]`,
	`define('DB_PASSWORD', 'a Hunter2');`,
	`set password for root = password("Hunter2")`,
	`echo Hunter2 | docker login -u ci --password-stdin reg.example`,
	`printf '%s' "a Hunter2" | helm registry login --password-stdin`,
	`podman login --password-stdin reg.example <<< Hunter2`,
	`echo root:Hunter2 | chpasswd`,
	`iscsiadm -m node -o update -n node.session.auth.password -v Hunter2`,
	`npm config set //r/:_authToken Hunter2`,
	`config set api_token Hunter2 failed`,
	`{"name":"DB_PASSWORD","defaultValue":"Hunter2"}`,
	`https://api.telegram.org/bot1234:Hunter2/sendMessage https://discord.com/api/webhooks/12/Hunter2aaaaaaaaaaaaaaaa`,
	`map[example.com/token:Hunter2] /etc/app.d/db/password:Hunter2 imagePullSecret: Hunter2`,
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func TestMaskFindsCredentialsAtAnyDepthOfJSON(t *testing.T) {
	for _, text := range planted {
		for depth := range 3 {
			masked := Scrubber{}.Mask(text)
			if strings.Contains(masked, "Hunter2") || depth > 0 && !json.Valid([]byte(masked)) {
				t.Errorf("%s\n became %s", text, masked)
			}
			if again := (Scrubber{}).Mask(masked); again != masked {
				t.Errorf("%s\n masked again became %s", masked, again)
			}
			if kept := (Scrubber{KeepSecrets: true}).Mask(text); kept != text {
				t.Errorf("KeepSecrets changed %s", text)
			}
			text = quoted(text)
		}
	}
}

func TestMaskTakesOnlyTheCredential(t *testing.T) {
	for text, want := range map[string]string{
		`dial postgres://app:pw@db:5432/shop: refused`:                    `dial postgres://app:[redacted]@db:5432/shop: refused`,
		`{"kind":"Secret","data":{"a":"eA=="},"type":"Opaque"}`:           `{"kind":"Secret","data":{"a":"[redacted]"},"type":"Opaque"}`,
		`id AKIAABCDEFGHIJKLMNOP, denied`:                                 `id [redacted], denied`,
		"kind: Secret\ndata:\n  a: eA==\n":                                "kind: Secret\ndata:\n  a: [redacted]\n",
		`{"a":"{\"password\":123456}","password":123456}`:                 `{"a":"{\"password\":\"[redacted]\"}","password":"[redacted]"}`,
		"password: |\n  a\n  b\nport: 1":                                  "password: |\n  [redacted]\n  [redacted]\nport: 1",
		`Authorization: ApiKey aWQ6a2V5 was refused`:                      `Authorization: ApiKey [redacted] was refused`,
		`mysql -p"a b" -e "select 1"`:                                     `mysql -p"[redacted]" -e "select 1"`,
		`map[X-Api-Key:[abc] Accept:[*/*]]`:                               `map[X-Api-Key:[[redacted]] Accept:[*/*]]`,
		`TOKEN_SECRET=hunter2`:                                            `TOKEN_SECRET=[redacted]`,
		`bindpw swordfish`:                                                `bindpw [redacted]`,
		`curl -H 'X-Auth-Token: abcdefgh' a`:                              `curl -H 'X-Auth-Token: [redacted]' a`,
		`Server=db;Password=pw;Port=1433`:                                 `Server=db;Password=[redacted];Port=1433`,
		`{"args":["--token","t","--port","80"]}`:                          `{"args":["--token","[redacted]","--port","80"]}`,
		`data:;base64,cGFzc3dvcmQ9SHVudGVyMg== data:;base64,cG9ydD04MA==`: `data:;base64,[redacted] data:;base64,cG9ydD04MA==`,
		strings.Repeat("aB3/", 16):                                        `[redacted]`,
	} {
		if got := (Scrubber{}).Mask(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMaskLeavesEvidenceAlone(t *testing.T) {
	for _, text := range []string{
		`failed to fetch token: pods "web-1" not found`,
		`failed to get token: 401 Unauthorized`,
		`invalid bearer token, token lookup failed`,
		`MountVolume.SetUp failed for volume "sa-token" : secret "sa-token" not found`,
		`"Unable to retrieve pull secret" secret="shop/regcred"`,
		`&{fips:false passwd:false files:true}`,
		`--token-file=/var/run/token --password-stdin --token --verbose`,
		`TOKEN=${SA_TOKEN} token=true`,
		`{"secret":{"secretName":"tls"},"automountServiceAccountToken":false}`,
		`{"kind":"ConfigMap","data":{"a":"/etc/secrets"}}`,
		`["--password=","next"]`,
		`app --token -v --password -dry-run partition_key=a1 TLS_KEY=/etc/tls/tls.key`,
		`{"authorization.k8s.io/decision":"allow"}`,
		`pull https://registry:5000/app@sha256:0123456789abcdef`,
		`pod/openshift-authentication/oauth-openshift-59d8b6c7f4-mhkwm`,
		strings.Repeat("0a1b", 16),
		`couldn't find key password in Secret shop/db-credentials`,
		`open /etc/secrets/password: no such file or directory`,
		`pq: password authentication failed for user "app"`,
		`error checking authorization: Post "https://172.30.0.1:443/apis": dial tcp`,
		`failed to get token: context canceled`,
		`Error: secret "db-password" not found; key "api-key": not found`,
		`dial tcp auth-token:8080 as system:serviceaccount:kube-system:token-cleaner:x with vault-token:1.2`,
		`DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false`,
		`Secret "db" is invalid: data[a b]: Invalid value: "a b": a valid config key`,
		`Service "db" is invalid: spec.ports[0].port: Invalid value: "80800"`,
		`PASSWORD_FILE=/run/pw TOKEN_TTL=1h TOKEN_URL=https://sso/token SECRET_NAME=db1 TLS_SECRET=web-tls max_tokens=4096`,
		`--authorization-mode=Node,RBAC --service-account-key-file sa.pub --no-password shop`,
		`GODEBUG=x509ignoreCN=0 ALL=(ALL) NOPASSWD:ALL map[secrets:0xc0005bbb80]`,
		`checksum/secret: 046f1c8916601c84cac07adfef03bef914d793c560d9`,
		`{"name":"DB_PASSWORD","valueFrom":{"secretKeyRef":{"name":"db","key":"password"}}}`,
		`{"password":{"name":"db","key":"pw"},"existingSecret":"db-2","existingSecretPasswordKey":"pw-2"}`,
		`{"tolerations":[{"key":"dedicated","value":"GPU"}],"topologyKey":"kubernetes.io/hostname"}`,
		`{"env":[{"name":"PORT","value":"8080"},{"name":"GATE","value":"RotateKubeletServerCertificate"}]}`,
		`{"command":["sh","-c","MYSQL_PWD=\"$MYSQL_PASSWORD\" mysqladmin ping"]}`,
		`{"objectRef":{"resource":"configmaps"},"requestObject":[{"op":"add","path":"/data/port","value":"80"}]}`,
		`[{"op":"add","path":"/spec/args/-","value":"--v=4"},{"op":"add","path":"/spec/containers/0/image","value":"a:2"}]`,
		`/exec?command=mkdir&command=-p&command=%2Fdata&container=mysql`,
		`password_encryption = scram-sha-256`,
		`--- PASS: TestLogin`,
		`Access denied for user 'a'@'10.0.0.1' (using password: YES)`,
		`Post "https://api/serviceaccounts/a/token": http2: client connection lost`,
		`PasswordCheckComplete: the node's password was accepted`,
		`{Runtime:cri-o://1.31,Kubelet:v1.31.1,},Images:[quay.io/a@sha256:029f]`,
		`proxy_pass http://api:8080;`,
		`ghcr.io/acme/auth:3f9ab2c ghcr.io/acme/api-token:3f9aB2c registry:5000/password:20240305-abc123`,
		`Failed to pull image "auth:20240305-abc123", and acme/api-token:main-3f9ab2c`,
		`imagePullSecret: regcred2 not found`,
		`imagePullSecret=regcred2 tlsSecret: shop/web2 secret: db2 does not exist`,
		`{"imagePullSecrets":["regcred2"],"existingSecret":"db2"}`,
		`failed to get token: [connection refused, timeout]`,
		`echo "$TOKEN" | docker login --password-stdin; echo done | tee log`,
		`ran "mysql -p", then ['mysql', '-p', 'shop']`,
		"secret:\n  secretName: web-tls\n  defaultMode: 420",
		"-----BEGIN CERTIFICATE-----\n" + strings.Repeat("aB3/", 16) + "\n-----END CERTIFICATE-----",
	} {
		if got := (Scrubber{}).Mask(text); got != text {
			t.Errorf("%s\n became %s", text, got)
		}
		if got := (Scrubber{}).Mask(quoted(text)); got != quoted(text) {
			t.Errorf("in JSON, %s\n became %s", text, got)
		}
	}
}

func TestTheLastLineOfAKeyIsKnownByItsFooter(t *testing.T) {
	const footer = "-----END RSA PRIVATE KEY-----"
	for _, test := range []struct{ line, next, want string }{
		{"Qg==", footer, "[redacted]"},
		{"Mar  5 10:00:00 a app[7]: done", "Mar  5 10:00:01 a app[7]: " + footer, "Mar  5 10:00:00 a app[7]: [redacted]"},
		{`{"log":"a+b/\n","stream":"stdout"}`, `{"log":"` + footer + `\n","stream":"stdout"}`, `{"log":"[redacted]\n","stream":"stdout"}`},
		{`level=info msg="Qg==" n=1`, `level=info msg="` + footer + `" n=2`, `level=info msg="[redacted]" n=1`},
		{line: "main.go:9] loading done", next: "main.go:9] " + footer},
		{line: "main.go:9] done", next: "main.go:9] the file lacks " + footer},
		{line: "main.go:9] done", next: "main.go:9] -----END CERTIFICATE-----"},
		{line: "main.go:9] options=", next: "main.go:9] next"},
	} {
		want := cmp.Or(test.want, test.line)
		if got := (Scrubber{}).MaskBefore(test.line, test.next); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if got := (Scrubber{}).Mask("first\n" + test.line + "\n" + test.next); got != "first\n"+want+"\n"+test.next {
			t.Errorf("as one text, %s became %s", test.line, got)
		}
		if got := (Scrubber{KeepSecrets: true}).MaskBefore(test.line, test.next); got != test.line {
			t.Errorf("KeepSecrets changed %s", test.line)
		}
	}
}

func TestLine(t *testing.T) {
	for _, test := range []struct {
		text  string
		limit int
		want  string
	}{
		{"a\x1b[2Jb\r\n\tc\u009b\u202e\xff", 0, `a\x1b[2Jb\r\n c\u009b\u202e` + "\ufffd"},
		{"žluťoučký", 5, "žluť…"},
		{"žluť", 4, "žluť"},
		{"http://me:Hunter2Hunter2@proxy", 18, "http://me:[redact…"},
	} {
		if got := (Scrubber{}).Line(test.text, test.limit); got != test.want {
			t.Errorf("Line(%q, %d) = %q, want %q", test.text, test.limit, got, test.want)
		}
	}
}

func TestMaskTakesNoMoreOfAURLThanTheCredential(t *testing.T) {
	const (
		exec = "/exec?command=psql&command=--password%3DHunter2&command=shop&container=db&stdout=true"
		kept = "docker://registry:5000/shop/api@sha256:ab PWD=/root second-pass=2 ?labelSelector=app%3Dapi"
	)
	if got, want := (Scrubber{}).Mask(exec+" "+kept), strings.Replace(exec, "Hunter2", Redacted, 1)+" "+kept; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func FuzzScrub(f *testing.F) {
	for _, text := range planted {
		f.Add(text, "next")
	}
	f.Add("password=", "x")
	f.Fuzz(func(t *testing.T, first, second string) {
		if line := (Scrubber{}).Line(first, 40); !utf8.ValidString(line) || strings.ContainsFunc(line, isControl) {
			t.Errorf("not printable: %q", line)
		}
		if masked := (Scrubber{}).Mask(first); json.Valid([]byte(first)) && !json.Valid([]byte(masked)) {
			t.Errorf("%s\n became %s", first, masked)
		}
		document := "{" + quoted(second) + ":[" + quoted(first) + "," + quoted(second) + "]}"
		if masked := PrintableJSON(Scrubber{}.Mask(document)); !json.Valid([]byte(masked)) {
			t.Errorf("%s\n became %s", document, masked)
		}
	})
}

func BenchmarkLine(b *testing.B) {
	const line = `I1130 02:09:18.314000 2871 daemon.go:333] error when evicting pods/"apiserver-6679c4cf97-xtjjv" -n "openshift-apiserver"`
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		Scrubber{}.Line(line, 1000)
	}
}

func TestPrintableFindsAControlAnywhere(t *testing.T) {
	const plain = "a ~ line of 21 bytes."
	for _, control := range []string{"\x00", "\x1b", "\x1f", "\x7f", "\u009b", "\u202e", "\xff"} {
		for at := range len(plain) + 1 {
			if got := Printable(plain[:at] + control + plain[at:]); strings.Contains(got, control) {
				t.Errorf("%q is left in %q", control, got)
			}
		}
	}
}
