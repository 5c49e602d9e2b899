package timeline

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Selector is a label selector. An empty one selects everything.
type Selector = metav1.LabelSelector

// compileSelector returns a selector that matches nothing in place of a missing or invalid one.
func compileSelector(selector *Selector) labels.Selector {
	compiled, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return labels.Nothing()
	}
	return compiled
}
