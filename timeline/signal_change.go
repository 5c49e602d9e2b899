package timeline

// ObjectChanged is a write whose bodies show that it changed the object: verb, subresource, agent.
// No parser gives it, since it takes the writes of all files in their order. So no rule sees it.
const ObjectChanged Signal = "object.changed"
