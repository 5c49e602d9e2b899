// Arranges the lanes in groups, the troubled ones first or else as an incident has them,
// and gives each row its place down the canvas.

const axisHeight = 28, groupHeight = 28, trackHeight = 17, markerHeight = 13, tickHeight = 7;
const folded = new Set();
let rows = [];
let cursor; // the key of the row that the keyboard is on

function arrangeRows() {
  const lanes = filteredLanes(), groups = new Map();
  for (const lane of lanes) {
    const [kind, name] = groupOf(lane), key = `${kind}/${name}`;
    if (!groups.has(key)) groups.set(key, { key, kind, name, members: [], findings: [], rank: -1 });
    const group = groups.get(key);
    group.members.push(lane);
    lane.findings.forEach(finding => group.findings.push(finding));
    group.rank = Math.max(group.rank, lane.rank);
  }
  const order = group => ['node', '', 'namespace'].indexOf(group.kind);
  const sorted = [...groups.values()];
  if (!state.only) sorted.sort((a, b) => Math.max(b.rank, 0) - Math.max(a.rank, 0) || order(a) - order(b) || compare(a.name, b.name));
  rows = [...evidenceRows(), ...sorted.flatMap(group => withHeading(group, () => laneRows(group.members)))];
  let top = 0;
  for (const row of rows) {
    row.top = top;
    top += row.height;
  }
  byID('extent').style.height = `max(0px, calc(${top + axisHeight + 8}px - 100%))`;
  byID('shown').value = lanes.length === page.lanes.length ? count(lanes.length, 'object') : `${lanes.length.toLocaleString('en')} of ${count(page.lanes.length, 'object')}`;
}

function groupOf(lane) {
  if (lane.node && state.group !== 'namespace') return ['node', lane.node];
  if (lane.kind === 'namespace' && lane.object !== lane.kind) return ['namespace', lane.name];
  return lane.namespace ? ['namespace', lane.namespace] : ['', 'Cluster'];
}

function withHeading(group, members) {
  return [{ key: group.key, group, height: groupHeight }, ...folded.has(group.key) ? [] : members()];
}

function evidenceRows() {
  const logs = page.evidence.rows;
  if (logs.length === 0) return [];
  const group = { key: 'evidence', kind: '', name: 'What the logs cover', members: logs, findings: [], covered: coveredByAny() };
  return withHeading(group, () => logs.map(log => ({ key: log, log, height: 20 })));
}

// A node comes before its pods, and a workload before what it owns.
function laneRows(lanes) {
  const family = lane => (state.group === 'namespace' ? lane.workload : lane.object);
  const interest = lane => (lane.rank >= 0 ? 3 + lane.rank : lane.spans.length > 0 ? 2 : lane.isQuiet ? 0 : 1);
  const ranks = new Map();
  for (const lane of lanes) ranks.set(family(lane), Math.max(interest(lane), ranks.get(family(lane)) ?? 0));
  const depth = lane => (lane.object === family(lane) ? 0 : lane.kind === 'pod' ? 2 : 1);
  if (!state.only) lanes.sort((a, b) => (b.kind === 'node') - (a.kind === 'node') || ranks.get(family(b)) - ranks.get(family(a)) ||
    compare(family(a), family(b)) || depth(a) - depth(b) || a.from - b.from || compare(a.object, b.object));
  const shown = new Set(lanes.map(lane => lane.object));
  return lanes.map(lane => {
    const barTop = lane.findings.length > 0 ? markerHeight : 4;
    const isOwned = !state.only && depth(lane) > 0 && shown.has(family(lane));
    return { key: lane, lane, barTop, isOwned, height: barTop + Math.max(lane.tracks * trackHeight, 12) + tickHeight };
  });
}

function compare(a, b) {
  return a < b ? -1 : a > b ? 1 : 0;
}

// Returns the index of the row at a distance from the top of the first.
function rowIndexAt(y) {
  let low = 0, high = rows.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rows[middle].top <= y) low = middle;
    else high = middle - 1;
  }
  return low;
}

function toggleGroup(key) {
  if (!folded.delete(key)) folded.add(key);
  arrangeRows();
  repaint();
}

function revealRow(key) {
  const row = rows.find(row => row.key === key), lanes = byID('lanes');
  if (!row) return;
  const room = lanes.clientHeight - axisHeight, above = row.top - lanes.scrollTop;
  if (above < -room / 2 || above > room * 1.5) lanes.scrollTop = row.top - room / 3;
  else lanes.scrollTop = Math.max(Math.min(lanes.scrollTop, row.top - groupHeight), row.top + row.height - room);
}

function moveCursor(step) {
  const from = rows.findIndex(row => row.key === cursor);
  const row = rows[Math.min(Math.max(from + step, 0), rows.length - 1)];
  if (!row) return;
  cursor = row.key;
  revealRow(cursor);
  byID('spoken').textContent = row.lane ? dotted(row.lane.object, ...row.lane.findings.map(finding => finding.summary)) : (row.group ?? row.log).name;
  if (row.lane && selectedLane()) update(completed(targetOf(row.lane)));
  repaint();
}

function openRow(row) {
  if (!row) return;
  cursor = row.key;
  if (row.group) toggleGroup(row.key);
  else go(row.lane ? targetOf(row.lane) : { view: 'sources' });
}
