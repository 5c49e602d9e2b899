// Adds to the incidents, which are already on the page, what needs a script.

function setUpIncidents() {
  const view = byID('view=incidents');
  const cards = [...view.querySelectorAll('.incident')];
  const ranking = [...view.querySelectorAll('.ranking a')];
  // The page as written has no ampersand in an attribute, since a viewer may decode it twice.
  for (const proof of view.querySelectorAll('[data-proves]')) {
    proof.setAttribute('href', `${proof.getAttribute('href')}&finding=${proof.dataset.proves}`);
  }
  const follow = () => {
    const reading = cards.findIndex(card => card.getBoundingClientRect().bottom > view.clientHeight / 4);
    markCurrent(ranking, anchor => anchor === ranking[reading]);
  };
  view.addEventListener('scroll', follow, { passive: true });
  markCurrent(ranking, anchor => anchor === ranking[0]);
}

function showIncident() {
  byID(`incident=${state.incident}`)?.scrollIntoView();
  document.querySelector(`.ranking li:nth-child(${Number(state.incident) || 1})`)?.scrollIntoView({ block: 'nearest' });
}

function stepThroughIncidents(step) {
  const number = (Number(state.incident) || 1) + step;
  if (page.incidents[number - 1]) update({ incident: String(number) });
}

function markSelectedLinks() {
  markCurrent(document.querySelectorAll('.incident a:not(.button)'), anchor => {
    return Object.entries(parseFragment(anchor.getAttribute('href'))).every(([key, value]) => !value || state[key] === value);
  });
}

function incidentOnTimeline(number) {
  const findings = findingsOf(page.incidents[number - 1]);
  const { from, to } = padded(stretchOf(findings.flatMap(finding => [finding, ...finding.spans])));
  return { ...blank(['q', 'severity', 'source', 'measure']), view: 'timeline', only: number, ...rangePatch(from, to) };
}
