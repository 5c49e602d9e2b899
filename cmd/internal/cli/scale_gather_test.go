package cli

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// writeMustGather gives each pod 400 kB, in the shares of a real must-gather: over half is logs, in which a line in
// ten is an error and there are a hundred wordings, and the rest is YAML, with 25 events a pod.
func writeMustGather(bundle scaleBundle, pods int) {
	const podsPerNamespace, eventsPerPod, linesPerLog = 10, 25, 500
	bundle.file("timestamp", func(w io.Writer) { fmt.Fprintln(w, scaleStart.Add(time.Hour).String()) })
	for first := 0; first < pods; first += podsPerNamespace {
		namespace := fmt.Sprint("team-", first/podsPerNamespace)
		folder := "namespaces/" + namespace + "/"
		writeYAMLList(bundle, folder+"core/pods.yaml", "Pod", podsPerNamespace, func(i int) string { return gatheredPod(namespace, first+i) })
		writeYAMLList(bundle, folder+"core/events.yaml", "Event", podsPerNamespace*eventsPerPod, func(i int) string {
			return gatheredEvent(namespace, first+i/eventsPerPod, first*eventsPerPod+i)
		})
		writeYAMLList(bundle, folder+"core/configmaps.yaml", "ConfigMap", podsPerNamespace, func(i int) string {
			return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app-%d\n  namespace: %s\n  uid: c%[1]d\ndata:\n  settings: |\n%[3]s",
				first+i, namespace, strings.Repeat("    listen 8443 ssl; include /etc/app/conf.d/*.conf; keepalive_timeout 65;\n", 1400))
		})
		for pod := first; pod < first+podsPerNamespace; pod++ {
			own := fmt.Sprintf("%spods/app-%d/", folder, pod)
			bundle.file(fmt.Sprintf("%sapp-%d.yaml", own, pod), func(w io.Writer) { fmt.Fprint(w, "---\n", gatheredPod(namespace, pod)) })
			for _, container := range []string{"app", "proxy"} {
				logs := own + container + "/" + container + "/logs/"
				bundle.file(logs+"current.log", func(w io.Writer) { writeGatheredLog(w, pod, linesPerLog) })
				bundle.file(logs+"previous.log", func(io.Writer) {})
			}
		}
	}
}

func writeYAMLList(bundle scaleBundle, file, kind string, items int, item func(int) string) {
	bundle.file(file, func(w io.Writer) {
		fmt.Fprint(w, "---\napiVersion: v1\nitems:\n")
		for i := range items {
			fmt.Fprintln(w, "-", strings.ReplaceAll(strings.TrimSpace(item(i)), "\n", "\n  "))
		}
		fmt.Fprintf(w, "kind: %sList\n", kind)
	})
}

func gatheredPod(namespace string, pod int) string {
	var managed, conditions strings.Builder
	for field := range 150 {
		fmt.Fprintf(&managed, "        f:field%d: {}\n", field)
	}
	for _, name := range []string{"PodScheduled", "Initialized", "ContainersReady", "Ready"} {
		fmt.Fprintf(&conditions, "  - lastTransitionTime: %q\n    status: \"True\"\n    type: %s\n", scaleTime(time.Second), name)
	}
	return fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: %[3]q
  labels:
    app: app-%[2]d
  managedFields:
  - fieldsV1:
      f:spec:
%[4]s    manager: kubelet
  name: app-%[2]d
  namespace: %[1]s
  uid: 00000000-0000-0000-0000-%012[2]d
spec:
  containers:
  - image: example.com/app:1
    name: app
  - image: example.com/proxy:1
    name: proxy
  nodeName: node-%[6]d
status:
  conditions:
%[5]s  phase: Running
`, namespace, pod, scaleTime(0), &managed, &conditions, pod%100)
}

func gatheredEvent(namespace string, pod, id int) string {
	return fmt.Sprintf(`apiVersion: v1
involvedObject:
  kind: Pod
  name: app-%[2]d
  namespace: %[1]s
kind: Event
lastTimestamp: %[4]q
message: Applied revision %[3]d of configmap/app-%[2]d, because its settings had changed
  and the checksum is now %064[3]x
metadata:
  name: app-%[2]d.%[3]x
  namespace: %[1]s
  uid: 00000000-0000-0000-0001-%012[3]d
reason: SettingsApplied
type: Normal
`, namespace, pod, id, scaleTime(time.Duration(id%3000)*time.Second))
}

func writeGatheredLog(w io.Writer, pod, lines int) {
	verbs := strings.Fields("Syncing Finished Queued Skipping Updating Watching Caching Listing Deleting Probing")
	nouns := strings.Fields("route secret node lease service endpoint volume budget quota account")
	for i := range lines {
		at := scaleStart.Add(time.Duration(i) * 6 * time.Second)
		level, said := "I", fmt.Sprintf("%s %s of the %[2]s controller %[1]s", verbs[i%10], nouns[i/10%10])
		if i%10 == 0 && i < lines/2 {
			level, said = "E", "Failed to watch "+nouns[i/10%10]+": the server has asked for the client to try again"
		}
		fmt.Fprintf(w, "%s %s%s       1 controller.go:%d] %q key=\"team/app-%d\" revision=%d digest=\"sha256:%064[7]x\"\n",
			at.Format("2006-01-02T15:04:05.000000000Z"), level, at.Format("0102 15:04:05.000000"), 100+i%10, said, pod, i*7919+pod)
	}
}
