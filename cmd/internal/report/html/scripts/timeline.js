// Wires the timeline's controls to the state.

const controls = { q: 'search', group: 'group', severity: 'severity', source: 'source' };

function setUpTimeline() {
  const mostLogsUnfolded = 3;
  if (page.evidence.rows.length > mostLogsUnfolded) folded.add('evidence');
  byID('source').append(...[...sourceNames].sort().map(source => h('option', { value: source }, source)));
  for (const [key, id] of Object.entries(controls)) {
    byID(id).addEventListener('input', event => update({ [key]: event.target.value }));
  }
  byID('scope').addEventListener('click', () => go({ only: '' }));
  byID('zoom-in').addEventListener('click', () => zoom(0.5));
  byID('zoom-out').addEventListener('click', () => zoom(2));
  byID('zoom-all').addEventListener('click', zoomOut);
  byID('legend').append(
    ...severities.toReversed().map(severity => h('span', sign(severity), severity)),
    ...[...phaseNames].sort().map(phase => h('span', swatch(phase), phase)),
    h('span', h('span.swatch.hatched'), 'only a bound, or no evidence'));
  for (const type of ['scroll', 'focus', 'blur']) byID('lanes').addEventListener(type, repaint, { passive: true });
  new ResizeObserver(repaint).observe(byID('lanes'));
  setUpViewport();
  setUpOverview();
  setUpPointer();
}

function renderTimeline(changed) {
  if (changed('view') || filterKeys.some(changed)) {
    for (const [key, id] of Object.entries(controls)) byID(id).value = state[key] || (byID(id).options?.[0].value ?? '');
    byID('scope').hidden = !page.incidents[state.only - 1];
    byID('scope').textContent = `Only incident ${state.only}  ✕`;
    arrangeRows();
    if (!changed('view')) byID('lanes').scrollTop = 0;
  }
  if (selectedLane() && ['view', ...selectionKeys, ...filterKeys].some(changed)) revealRow(cursor = selectedLane());
  repaint();
}
