package model

import (
	"math"
	"strings"
)

// ClassID names a kind of error, such as "pull.bad-certificate".
type ClassID string

// Family is the part of a class's ID before the dot. Its classes answer one question, such as why a pull failed.
type Family string

// General stands for the classes of any family that hold wherever the text stands.
const General Family = ""

// Family returns the family that the class belongs to.
func (id ClassID) Family() Family {
	family, _, _ := strings.Cut(string(id), ".")
	return Family(family)
}

// Class is a kind of error, as one text shows it. The zero value stands for an error of no known kind.
type Class struct {
	ID       ClassID
	Meaning  string // has no names or figures, and reads well after "because"
	Detail   string // the meaning with the names and figures that this text gives
	Advice   string // may be empty
	Course   Course
	Breadth  Breadth
	Captures Fields // what the error names, such as a host
	End      int    // the offset in the text at which the words that show the class end
	Rank     int    // the lower, the more particular the class
}

// Course says how an error goes on if nobody acts. It is empty where the text alone cannot tell.
type Course string

// The courses of an error.
const (
	Harmless Course = "harmless" // healthy clusters print it too
	Passing  Course = "passing"  // a retry usually clears it, so it matters only if it goes on
	Lasting  Course = "lasting"  // it cannot mend by itself
)

// Breadth says how much a class leaves open. Of two classes that a text has, the narrower wins.
type Breadth int

// The breadths of a class.
const (
	Particular Breadth = iota // names the fault
	Broad                     // names what ends many chains of errors, such as an errno
	Vague                     // names only the step that failed, or a wait that ran out: the cause lies elsewhere
)

// Known reports whether the error has a class.
func (c Class) Known() bool { return c.ID != "" }

// Classifier holds the error classes. Both methods return the matches in the text, by rank and then by position.
// They try no further class once they have enough.
type Classifier interface {
	OfFamily(family Family, text string, enough int) []Class
	OfClass(id ClassID, text string, enough int) []Class
}

// noClasses is the classifier of evidence that no parser made.
type noClasses struct{}

func (noClasses) OfFamily(Family, string, int) []Class { return nil }

func (noClasses) OfClass(ClassID, string, int) []Class { return nil }

// Classify returns the most particular class of the family that the text has.
func (t *Timeline) Classify(family Family, text string) Class {
	return firstClass(t.classifier.OfFamily(family, text, 1))
}

// ClassifyAll returns each match of each class of the family.
func (t *Timeline) ClassifyAll(family Family, text string) []Class {
	return t.classifier.OfFamily(family, text, math.MaxInt)
}

// Match returns the first match of one class, even if the text has a more particular class too.
func (t *Timeline) Match(id ClassID, text string) Class {
	return firstClass(t.classifier.OfClass(id, text, 1))
}

// MatchAll returns each match of one class.
func (t *Timeline) MatchAll(id ClassID, text string) []Class {
	return t.classifier.OfClass(id, text, math.MaxInt)
}

func firstClass(classes []Class) Class {
	if len(classes) == 0 {
		return Class{}
	}
	return classes[0]
}
