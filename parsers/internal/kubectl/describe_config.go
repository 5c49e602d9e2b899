package kubectl

import (
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline/quick"
)

// cutData takes out the data of a ConfigMap or a Secret, whose lines may look like any heading.
func cutData(lines []textLine) (others, data []textLine) {
	start := indexOfTitle(lines, "Data", "====")
	if start < 0 {
		return lines, nil
	}
	end := len(lines)
	for i, line := range lines[start:] {
		if text := strings.Join(strings.Fields(line.text), " "); indentOf(line.text) == 0 && (text == "Events:" || text == "Events: <none>") {
			end = start + i
		}
	}
	return slices.Concat(lines[:start], lines[end:]), lines[start:end]
}

func indexOfTitle(lines []textLine, title, underline string) int {
	for i := range len(lines) - 1 {
		if strings.TrimSpace(lines[i].text) == title && strings.TrimSpace(lines[i+1].text) == underline {
			return i
		}
	}
	return -1
}

var (
	dataKey  = quick.New(`^([\w.-]+):\s*$`)
	sizedKey = quick.New(`^([\w.-]+):\s+(\d+ bytes|\S+)\s*$`)
)

func addConfigMap(configMap draft, described *description) {
	data := described.data
	if binary := indexOfTitle(data, "BinaryData", "===="); binary >= 0 {
		configMap.putKeys("binaryData", data[binary:])
		data = data[:binary]
	}
	var keys []int
	for i := range len(data) - 1 {
		if strings.TrimSpace(data[i+1].text) == "----" && dataKey.MatchString(data[i].text) {
			keys = append(keys, i)
		}
	}
	bounds := append(slices.Clip(keys), len(data))
	for i, start := range keys {
		var value []string
		for _, line := range data[start+2 : bounds[i+1]] {
			value = append(value, line.text)
		}
		key := dataKey.Submatches(data[start].text)[1]
		configMap.at("data", data[0].number).put(key, strings.TrimRight(strings.Join(value, "\n"), "\n"), data[start].number)
	}
	described.show("", "metadata.annotations data binaryData")
}

// addSecret keeps the names of its keys, with empty values.
func addSecret(secret draft, described *description) {
	secret.putKeys("data", described.data)
	described.show("", "metadata.annotations data")
}

func (d draft) putKeys(path string, lines []textLine) {
	for _, line := range lines {
		if match := sizedKey.Submatches(line.text); match != nil {
			d.at(path, lines[0].number).put(match[1], "", line.number)
		}
	}
}

func addAccount(account draft, described *description) {
	for _, list := range [][2]string{{"Image pull secrets", "imagePullSecrets"}, {"Mountable secrets", "secrets"}} {
		for _, line := range described.find(list[0]).values() {
			account.add(list[1], line.number).set("name", strings.TrimSuffix(line.text, " (not found)"), line.number)
		}
	}
	described.show("", "metadata.annotations imagePullSecrets")
}

func addQuotas(quota draft, described *description) {
	scopes := described.find("Scopes")
	quota.addTexts("spec.scopes", words(scopes.value), scopes.line)
	for _, r := range plainRows(described.lines) {
		if len(r.cells) == 3 {
			quota.addQuota(r.cells[0], r.cells[1], r.cells[2], r.line)
		}
	}
	described.show("", "spec.hard spec.scopes status")
}

func (d draft) addQuota(resource, used, hard string, line int) {
	d.at("spec.hard", line).put(resource, hard, line)
	d.at("status.hard", line).put(resource, hard, line)
	d.at("status.used", line).put(resource, used, line)
}

var limitColumns = []string{"min", "max", "defaultRequest", "default", "maxLimitRequestRatio"}

func addLimits(limitRange draft, described *description) {
	limit := newDraft(0)
	for _, r := range plainRows(described.lines) {
		if len(r.cells) != 2+len(limitColumns) {
			continue
		}
		if limit.Get("type") != r.cells[0] {
			limit = limitRange.add("spec.limits", r.line)
			limit.set("type", r.cells[0], r.line)
		}
		for i, key := range limitColumns {
			if quantity := r.cells[2+i]; quantity != "-" {
				limit.at(key, r.line).put(r.cells[1], quantity, r.line)
			}
		}
	}
	described.show("", "spec")
}

var policyRule = quick.New(`^(\S*?)\s*\[(.*?)\]\s+\[(.*?)\]\s+\[(.*?)\]$`)

func addRules(role draft, described *description) {
	for _, line := range described.find("PolicyRule").values() {
		match := policyRule.Submatches(line.text)
		if match == nil {
			continue
		}
		rule := role.add("rules", line.number)
		if match[1] != "" { // RESOURCE.GROUP/SUBRESOURCE
			qualified, _, _ := strings.Cut(match[1], "/")
			resource, group, _ := strings.Cut(qualified, ".")
			rule.addTexts("apiGroups", []string{group}, line.number)
			rule.addTexts("resources", []string{resource + match[1][len(qualified):]}, line.number)
		}
		for i, key := range []string{"nonResourceURLs", "resourceNames", "verbs"} {
			rule.addTexts(key, words(match[2+i]), line.number)
		}
	}
	described.show("", "rules")
}

var bindingPaths = [][2]string{{"Role > Kind", "roleRef.kind"}, {"Role > Name", "roleRef.name"}}

func addBinding(binding draft, described *description) {
	for _, r := range plainRows(described.find("Subjects").body) {
		binding.add("subjects", r.line).setAll(r.line, "kind", r.cell(0), "name", r.cell(1), "namespace", r.cell(2))
	}
	described.show("", "subjects")
}
