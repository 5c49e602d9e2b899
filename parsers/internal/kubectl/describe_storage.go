package kubectl

import (
	"cmp"
	"strings"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	volumePaths = [][2]string{
		{"StorageClass", "spec.storageClassName"}, {"Reclaim Policy", "spec.persistentVolumeReclaimPolicy"},
		{"VolumeMode", "spec.volumeMode"}, {"Capacity", "spec.capacity.storage"},
	}
	// claimPaths lack what the claim asks for: kubectl prints only what it has got.
	claimPaths = [][2]string{
		{"StorageClass", "spec.storageClassName"}, {"Volume", "spec.volumeName"}, {"VolumeMode", "spec.volumeMode"},
		{"Capacity", "status.capacity.storage"},
	}
	classPaths = [][2]string{
		{"Provisioner", "provisioner"}, {"AllowVolumeExpansion", "allowVolumeExpansion"}, {"ReclaimPolicy", "reclaimPolicy"},
		{"VolumeBindingMode", "volumeBindingMode"},
	}
)

var accessModes = map[string]string{"RWO": "ReadWriteOnce", "ROX": "ReadOnlyMany", "RWX": "ReadWriteMany", "RWOP": "ReadWriteOncePod"}

func (d draft) addAccessModes(path, text string, line int) {
	for _, mode := range words(text) {
		d.add(path, line).Text = cmp.Or(accessModes[mode], mode)
	}
}

func (d draft) setClaim(text string, line int) {
	namespace, name, _ := strings.Cut(text, "/")
	d.setAll(line, "spec.claimRef.namespace", namespace, "spec.claimRef.name", name)
}

func (d draft) markDefaultClass(line int) {
	d.at("metadata.annotations", line).put("storageclass.kubernetes.io/is-default-class", "true", line)
}

var (
	nodeRequirement = quick.New(`^(\S+) (\w+)(?: \[(.*)\])?$`)
	nodeOperators   = map[string]string{"in": "In", "notin": "NotIn", "exists": "Exists", "doesnotexist": "DoesNotExist", "gt": "Gt", "lt": "Lt"}
)

func addVolume(volume draft, described *description) {
	modes, claim := described.find("Access Modes"), described.find("Claim")
	volume.addAccessModes("spec.accessModes", modes.value, modes.line)
	volume.setClaim(claim.value, claim.line)
	for _, h := range described.find("Node Affinity > Required Terms").inner() {
		term := volume.add("spec.nodeAffinity.required.nodeSelectorTerms", h.line)
		term.Type = timeline.MapValue
		for _, line := range h.values() {
			if match := nodeRequirement.Submatches(line.text); match != nil {
				expression := term.add("matchExpressions", line.number)
				expression.setAll(line.number, "key", match[1], "operator", nodeOperators[match[2]])
				expression.addTexts("values", words(match[3]), line.number)
			}
		}
	}
	addVolumeSource(volume.setEmpty("spec", volume.Line), described.find("Source").inner())
	described.show("", "metadata.annotations status.phase")
	described.show("spec.", "accessModes claimRef.namespace claimRef.name nodeAffinity hostPath local nfs csi.driver csi.volumeHandle")
}

func addClaim(claim draft, described *description) {
	modes := described.find("Access Modes")
	claim.addAccessModes("status.accessModes", modes.value, modes.line)
	for _, line := range append(described.find("Used By").values(), described.find("Mounted By").values()...) {
		claim.add("described.usedBy", line.number).Text = line.text
	}
	described.show("", "metadata.annotations status.phase status.accessModes")
}

func addClass(class draft, described *description) {
	if h := described.find("IsDefaultClass"); h.value == "Yes" {
		class.markDefaultClass(h.line)
	}
	parameters := described.find("Parameters")
	class.setLabels("parameters", parameters.value, parameters.line)
	for _, line := range described.find("MountOptions").values() {
		class.add("mountOptions", line.number).Text = line.text
	}
	described.show("", "parameters mountOptions")
}

// volumeSources has the key of each type of volume, and the paths of its headings.
var volumeSources = map[string]struct {
	key   string
	paths [][2]string
}{
	"PersistentVolumeClaim": {"persistentVolumeClaim", [][2]string{{"ClaimName", "claimName"}, {"ReadOnly", "readOnly"}}},
	"ConfigMap":             {"configMap", [][2]string{{"Name", "name"}, {"Optional", "optional"}}},
	"Secret":                {"secret", [][2]string{{"SecretName", "secretName"}, {"Optional", "optional"}}},
	"EmptyDir":              {"emptyDir", [][2]string{{"Medium", "medium"}, {"SizeLimit", "sizeLimit"}}},
	"HostPath":              {"hostPath", [][2]string{{"Path", "path"}, {"HostPathType", "type"}}},
	"LocalVolume":           {"local", [][2]string{{"Path", "path"}}},
	"NFS":                   {"nfs", [][2]string{{"Server", "server"}, {"Path", "path"}, {"ReadOnly", "readOnly"}}},
	"CSI":                   {"csi", [][2]string{{"Driver", "driver"}, {"FSType", "fsType"}, {"VolumeHandle", "volumeHandle"}}},
	"DownwardAPI":           {key: "downwardAPI"},
	"EphemeralVolume":       {key: "ephemeral"},
	"Projected":             {key: "projected"},
}

func addVolumeSource(volume draft, headings outline) {
	h := headings.find("Type")
	name, _, _ := strings.Cut(h.value, " ")
	if headings.find("ClaimName").line > 0 {
		name = "PersistentVolumeClaim" // an excerpt may lack the type
	}
	known, found := volumeSources[name]
	if !found {
		return
	}
	source := volume.setEmpty(known.key, cmp.Or(h.line, volume.Line))
	headings.copyTo(source, known.paths)
	if name == "Projected" {
		addProjections(source, headings)
	}
}

func addProjections(projected draft, headings outline) {
	source := newDraft(0)
	for _, h := range headings {
		switch h.key {
		case "SecretName", "ConfigMapName":
			source = projected.add("sources", h.line).at(lowerFirst(strings.TrimSuffix(h.key, "Name")), h.line)
			source.set("name", h.value, h.line)
		case "Optional", "SecretOptionalName", "ConfigMapOptional":
			// Older versions of kubectl print the address of the flag, which hardly anybody sets to false.
			if h.value != "false" && !isUnset(h.value) {
				source.set("optional", "true", h.line)
			}
		case "TokenExpirationSeconds":
			projected.add("sources", h.line).set("serviceAccountToken.expirationSeconds", h.value, h.line)
		}
	}
}
