package identity

import (
	"cmp"
	"slices"
	"sync"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// identities is what the evidence as a whole knows of names that one line leaves incomplete.
type identities struct {
	containers map[string]*container // by ID, sandboxes too
	byUID      map[string]model.Ref
	namespaces map[model.Key][]string // by kind and name
}

type container struct {
	pod       model.Ref
	name      string
	sandbox   string // the ID of the sandbox that holds it
	isSandbox bool
}

// CompleteNames completes the object of every entry and stream.
func CompleteNames(evidence *model.Evidence) {
	hosts := learnHostNames(evidence)
	for _, stream := range evidence.Streams {
		stream.Host = hosts.node(stream.Host)
	}
	parallel.Each(evidence.Entries, func(entry *model.Entry) {
		entry.Host = hosts.node(entry.Host)
		if model.IsNode(entry.Object) {
			entry.Object = model.NodeRef(hosts.node(entry.Object.Name))
		}
	})
	placeLogs(evidence)
	known := learnIdentities(evidence)
	known.nameLogs(evidence)

	parallel.Each(evidence.Entries, known.completeEntry)
	completed := map[*model.Ref]bool{}
	for _, entry := range evidence.Entries {
		if entry.Reporter != nil && !completed[entry.Reporter] { // the entries of one log share it
			*entry.Reporter, completed[entry.Reporter] = known.complete(*entry.Reporter), true
		}
	}
	for _, snapshot := range evidence.Snapshots {
		snapshot.Object = known.complete(snapshot.Object)
	}
}

// CompleteImplied completes the names that a line leaves to the lines before it.
func CompleteImplied(evidence *model.Evidence) {
	evicting := evictedNamespaces{}
	for _, entry := range evidence.Entries {
		if entry.Source == model.SourceDrain && entry.Object.Kind == model.KindPod {
			evicting.complete(entry)
		}
	}
	nameNodes(evidence)
}

// evictedNamespaces lists, by file and pod name, the namespaces of the pods that a drain is waiting for,
// the likeliest to go next first. kubectl gives a pod's namespace only when it asks for it.
type evictedNamespaces map[[2]string][]string

func (e evictedNamespaces) complete(entry *model.Entry) {
	key := [2]string{entry.Log(), entry.Object.Name}
	if entry.Object.Namespace == "" && len(e[key]) > 0 {
		entry.Object.Namespace = e[key][0]
	}
	namespace := entry.Object.Namespace
	others := slices.DeleteFunc(slices.Clone(e[key]), func(other string) bool { return other == namespace })
	switch entry.Signal {
	case signals.EvictionRequested:
		e[key] = slices.Insert(others, 0, namespace)
	case signals.EvictionRefused, signals.EvictionConfirmed:
		e[key] = append(others, namespace)
	}
}

// learnIdentities fills its maps side by side, since each look-up in a large one waits for memory.
func learnIdentities(evidence *model.Evidence) *identities {
	objects := len(evidence.Snapshots) // a fair guess
	k := &identities{containers: make(map[string]*container, objects), byUID: make(map[string]model.Ref, objects), namespaces: make(map[model.Key][]string, objects)}
	var group parallel.Group
	defer group.Wait()
	group.Go(func() { k.learnNamespaces(evidence) })
	for _, snapshot := range evidence.Snapshots {
		k.learnSnapshot(snapshot)
	}
	for _, stream := range evidence.Streams {
		k.learn(stream.Pod, stream.Container, stream.ContainerID)
	}
	for _, entry := range evidence.Entries {
		k.learnEntry(entry)
	}
	return k
}

func (k *identities) learnNamespaces(evidence *model.Evidence) {
	learn := func(ref model.Ref) {
		if ref.Name == "" || ref.Namespace == "" {
			return
		}
		key := model.Key{Kind: ref.Kind, Name: ref.Name}
		if seen := k.namespaces[key]; len(seen) < 2 && !slices.Contains(seen, ref.Namespace) {
			k.namespaces[key] = append(seen, ref.Namespace)
		}
	}
	for _, snapshot := range evidence.Snapshots {
		learn(snapshot.Object)
	}
	for _, stream := range evidence.Streams {
		learn(stream.Pod)
	}
	for _, entry := range evidence.Entries {
		learn(entry.Object)
	}
}

func (k *identities) learnSnapshot(snapshot *model.Snapshot) {
	ref := snapshot.Object
	k.learn(ref, "", "")
	if snapshot.Pod == nil {
		return
	}
	ref.UID = cmp.Or(snapshot.Pod.StaticUID, ref.UID)
	k.learn(ref, "", "")
	for _, state := range snapshot.Pod.Containers {
		k.learn(ref, state.Name, state.ID)
	}
}

func (k *identities) learnEntry(entry *model.Entry) {
	found := k.learn(entry.Object, entry.Container, entry.ContainerID)
	if found != nil {
		found.isSandbox = found.isSandbox || entry.Signal == signals.SandboxCreated || entry.Signal == signals.SandboxStopped
		found.sandbox = cmp.Or(found.sandbox, entry.Fields.Get("sandbox"))
	}
}

// learn notes which names stand together, and returns what is known of the container, if there is one.
func (k *identities) learn(ref model.Ref, containerName, containerID string) *container {
	if ref.Name != "" && ref.UID != "" && k.byUID[ref.UID].Namespace == "" {
		k.byUID[ref.UID] = ref
	}
	if containerID == "" {
		return nil
	}
	found := k.containers[containerID]
	if found == nil {
		found = &container{pod: model.Ref{Kind: model.KindPod}}
		k.containers[containerID] = found
	}
	found.name = cmp.Or(found.name, containerName)
	if ref.Kind == model.KindPod {
		found.pod = fill(found.pod, ref)
	}
	return found
}

// fill returns ref with its gaps filled from another name of the same object.
func fill(ref, other model.Ref) model.Ref {
	return model.Ref{
		Kind: cmp.Or(ref.Kind, other.Kind), Group: cmp.Or(ref.Group, other.Group), UID: cmp.Or(ref.UID, other.UID),
		Namespace: cmp.Or(ref.Namespace, other.Namespace), Name: cmp.Or(ref.Name, other.Name),
	}
}

func (k *identities) complete(ref model.Ref) model.Ref {
	if model.IsNode(ref) {
		return model.NodeRef(ref.Name)
	}
	if model.ClusterScoped(ref.Kind) && ref.Kind != model.KindNode {
		ref.Namespace = "" // events and audit logs place some of these in a namespace
		return ref
	}
	if named, ok := k.byUID[ref.UID]; ok && named.Kind == ref.Kind {
		ref.Name = named.Name // a volume's log line gives the UID in place of the name
		return fill(ref, named)
	}
	if ref.Namespace == "" {
		if seen := k.namespaces[model.Key{Kind: ref.Kind, Name: ref.Name}]; len(seen) == 1 {
			ref.Namespace = seen[0]
		}
	}
	return ref
}

func (k *identities) completeEntry(entry *model.Entry) {
	if found := k.containers[entry.ContainerID]; found != nil && entry.Object.Kind == model.KindPod {
		entry.Object = fill(entry.Object, found.pod)
		if sandbox := k.containers[found.sandbox]; sandbox != nil {
			entry.Object = fill(entry.Object, sandbox.pod)
		}
		entry.Container = cmp.Or(entry.Container, found.name)
		if found.isSandbox {
			speakOfSandbox(entry)
		}
	}
	if entry.Signal == signals.RequestConflict && entry.Object.Namespace == "" {
		// The error names no namespace, but the line may, if it is about the same object.
		if subject := model.ParseRef("/" + entry.Fields.Get("subject")); subject.Name == entry.Object.Name {
			entry.Object.Namespace = subject.Namespace
		}
	}
	entry.Object = k.complete(entry.Object)
	if entry.Object.Kind == "" && entry.Object.Namespace != "" {
		entry.Object = model.Ref{Kind: model.KindNamespace, Name: entry.Object.Namespace} // an event that names no object
	}
	if entry.Object.Kind == model.KindPod && entry.Object.Name == "" && !asksForKind(entry) {
		// Nothing says whose container it is, so it is one of its node's.
		entry.Object = model.NodeRef("")
	}
}

// speakOfSandbox corrects an entry from PLEG or the runtime, which call a sandbox a container.
func speakOfSandbox(entry *model.Entry) {
	switch entry.Signal {
	case signals.ContainerStarted:
		entry.Signal, entry.Summary = signals.SandboxCreated, "sandbox started"
	case signals.ContainerExited:
		entry.Signal, entry.Summary = signals.SandboxStopped, "sandbox stopped"
	}
	entry.Container = ""
}

// nameLogs finds the pod of each container log whose path does not give one, by the name of its file.
func (k *identities) nameLogs(evidence *model.Evidence) {
	names := sync.OnceValue(func() podNames { return newPodNames(k.namespaces, evidence.Snapshots) })
	for _, stream := range evidence.Streams {
		if found := k.containers[stream.ContainerID]; found != nil {
			stream.Pod, stream.Container = fill(stream.Pod, found.pod), cmp.Or(stream.Container, found.name)
		}
		if stream.Pod = k.complete(stream.Pod); stream.Source == model.SourceContainer && stream.Pod.Name == "" {
			stream.Pod = names().namedLike(stream.Last.File)
		} else if stream.Pod.IsStandIn() {
			stream.Pod = names().resolve(stream.Pod)
		}
	}
	nameReporters(evidence.Entries, names)
}

// nameReporters does the same for the entries of those logs.
func nameReporters(entries []*model.Entry, names func() podNames) {
	podOf := func(file string) model.Ref { return names().namedLike(file) }
	for _, entry := range entries {
		if entry.Source == model.SourceDrain && entry.Reporter == nil {
			if pod := podOf(entry.Log()); !pod.IsStandIn() && isNamedAfter(entry.Log(), pod.Name) {
				entry.Reporter = &pod
			}
		}
		if entry.Reporter != nil && entry.Reporter.IsStandIn() {
			writer := names().resolve(*entry.Reporter)
			if entry.Object == *entry.Reporter {
				entry.Object = writer
			}
			entry.Reporter = &writer
		}
		if entry.Source != model.SourceContainer || entry.ContainerID != "" {
			continue
		}
		if entry.Reporter == nil || entry.Reporter.Name == "" && entry.Reporter.UID == "" {
			entry.Reporter = new(podOf(entry.Log()))
		}
		if entry.Object.Kind == model.KindPod && entry.Object.Name == "" && entry.Object.UID == "" && !asksForKind(entry) {
			entry.Object = *entry.Reporter
		}
	}
}

// asksForKind reports whether an object with no name stands for its kind here, and not for the entry's writer.
func asksForKind(e *model.Entry) bool {
	return e.Signal == signals.RequestTimeout || e.Signal == signals.RequestSlow || e.Signal == signals.RequestFailed || e.Signal == signals.RequestAborted
}
