// Decides which lanes and entries the search and the filters leave.

function searchTerms() {
  return state.q.toLowerCase().split(' ').filter(Boolean);
}

function laneText(lane) {
  lane.searched ??= [lane.object, lane.uid, lane.node, ...lane.findings.map(finding => `${finding.rule} ${finding.summary}`)].join(' ').toLowerCase();
  return lane.searched;
}

function entryText(entry) {
  entry.searched ??= [entry.summary, entry.text, entry.signal, entry.actor].join(' ').toLowerCase();
  return entry.searched;
}

// The terms that a lane's own name and findings leave for its entries to match.
function termsLeft(lane, terms) {
  return terms.filter(term => !laneText(lane).includes(term));
}

function isHit(entry, terms) {
  return terms.length > 0 && terms.every(term => entryText(entry).includes(term));
}

function isFromSource(entry) {
  return !state.source || sourcesOf(entry).includes(state.source);
}

function isSevereEnough(item) {
  return item.rank >= severities.indexOf(state.severity);
}

// In the order of its chain, then the objects that its first findings only involve.
function lanesOfIncident(incident) {
  const findings = stepsIn([incident.chain]).flatMap(findingsOf), few = 12;
  const involved = finding => [...finding.spans.map(span => span.object), ...finding.related].map(object => laneOf(object, '', finding.from));
  return [...new Set([...findings.map(finding => finding.lane), ...findings.slice(0, few).flatMap(involved)])].filter(Boolean);
}

function filteredLanes() {
  const incident = page.incidents[state.only - 1], terms = searchTerms();
  return (incident ? lanesOfIncident(incident) : page.lanes).filter(lane => {
    if (!isSevereEnough(lane) || (state.source && !lane.own.some(isFromSource))) return false;
    const left = termsLeft(lane, terms);
    return left.length === 0 || lane.own.some(entry => isHit(entry, left) && isFromSource(entry));
  });
}
