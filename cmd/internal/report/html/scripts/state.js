// Holds the view, and keeps it in the URL's fragment. Every value is a string; '' is the default.

const selectionKeys = ['object', 'uid', 'finding', 'at'];
const filterKeys = ['q', 'group', 'severity', 'source', 'only'];
const stateKeys = ['view', 'incident', ...selectionKeys, ...filterKeys, 'from', 'to', 'measure'];
const views = ['incidents', 'timeline', 'sources'];

let state = blank(stateKeys);
let pendingSave;

function blank(keys) {
  return Object.fromEntries(keys.map(key => [key, '']));
}

function parseFragment(fragment) {
  return Object.fromEntries([...new URLSearchParams(fragment.slice(1))].filter(([key]) => stateKeys.includes(key)));
}

function fragmentOf(values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  return `#${query.toString().replaceAll('%2F', '/').replaceAll('%3A', ':')}`;
}

// Changes the view in passing, as a pan does.
function update(patch) {
  const previous = state;
  state = { ...state, ...patch };
  render(key => state[key] !== previous[key]);
  clearTimeout(pendingSave);
  pendingSave = setTimeout(() => save('replaceState'), 150); // browsers ration changes to the history
}

// Changes the view as a step that the Back button undoes.
function go(patch) {
  save('replaceState');
  update(completed(patch));
  save('pushState');
}

function save(method) {
  clearTimeout(pendingSave);
  const fragment = fragmentOf(state);
  // A page inside a srcdoc has no address of its own.
  if (location.protocol !== 'about:' && fragment !== location.hash) history[method](null, '', fragment);
}

function restore() {
  const given = parseFragment(location.hash || fragmentOf(opening()));
  const view = views.includes(given.view) ? given.view : given.object || given.from || given.q ? 'timeline' : 'incidents';
  state = { ...blank(stateKeys), ...completed(given), view };
  render(() => true);
}

function opening() {
  if (!page.opening) return {};
  const { object, since, until } = page.opening;
  const lives = livesOf(object);
  const { from, to } = padded(object ? stretchOf(lives.flatMap(highlightsOf)) : page.cluster);
  return { view: 'timeline', object, ...rangePatch(Date.parse(since) || from, Date.parse(until) || to) };
}

// Fills in what a link implies: one selection replaces another, and a line is shown where it is cited.
function completed(patch) {
  if (patch.incident || patch.q) patch = { view: patch.q ? 'timeline' : 'incidents', ...patch };
  if (!selectionKeys.some(key => patch[key])) return patch;
  const citing = patch.at && !patch.object && !patch.finding ? whoCites(patch.at) : {};
  return { ...blank(selectionKeys), ...patch, ...citing };
}

function whoCites(place) {
  const isIt = entry => placeOf(entry) === place;
  const citing = page.findings.filter(finding => finding.evidence.some(isIt));
  const closest = citing.findLast(finding => finding.evidence.find(isIt).object === finding.object) ?? citing[0];
  if (closest) return { finding: closest.id };
  const lane = page.lanes.find(lane => lane.own.some(isIt));
  return lane ? targetOf(lane) : {};
}

function targetOf(lane) {
  return { object: lane.object, uid: livesOf(lane.object).length > 1 ? lane.uid : '' };
}

function selectedLane() {
  return findingsByID.get(state.finding)?.lane ?? laneOf(state.object, state.uid, Date.parse(state.from));
}

function followLinks() {
  document.addEventListener('click', event => {
    const anchor = event.target.closest('a[href^="#"]');
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const number = anchor.dataset.incident;
    go(number ? incidentOnTimeline(number) : parseFragment(anchor.getAttribute('href')));
    if (anchor.closest('.ranking')) showIncident();
    const isByKeyboard = event.detail === 0;
    if (isByKeyboard && !anchor.closest('nav, .ranking')) (state.view === 'timeline' && number ? byID('lanes') : byID('panel')).focus();
  });
  addEventListener('popstate', restore);
}
