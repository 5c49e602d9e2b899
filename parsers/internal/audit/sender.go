package audit

import "github.com/aftwake/aftwake/timeline"

// sender is who made a request. The same few make most, so it is worked out once for each.
type sender struct {
	actor, agent string
	name         string // what people call it
	author       timeline.Author
}

func (a *analysis) sender() *sender {
	if a.sentBy != nil {
		return a.sentBy
	}
	key := keyOf(a.User, a.Impersonated, a.Agent)
	if a.sentBy = a.senders[key]; a.sentBy == nil {
		agent := a.intern(a.Agent)
		a.sentBy = &sender{actor: a.intern(a.actor()), agent: agent, name: a.Client(), author: timeline.AuthorOf(string(a.User), agent)}
		a.senders[key] = a.sentBy
	}
	return a.sentBy
}
