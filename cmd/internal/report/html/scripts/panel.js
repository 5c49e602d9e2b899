// The details of the selected finding or object.

let panelOpener;

function renderPanel(changed) {
  const panel = byID('panel'), finding = findingsByID.get(state.finding), lane = selectedLane();
  if (panel.hidden) panelOpener = document.activeElement;
  panel.hidden = !finding && !state.object;
  if (panel.hidden) return;
  if (['object', 'uid', 'finding', 'source', 'q'].some(changed)) {
    const content = finding ? findingDetails(finding) : lane ? laneDetails(lane) : absentDetails(state.object);
    panel.replaceChildren(h('div', content));
    panel.prepend(panel.querySelector('header'));
    panel.scrollTop = 0;
  }
  showChosenEntry(panel);
}

function closePanel() {
  if (byID('panel').hidden) return;
  const hadFocus = byID('panel').contains(document.activeElement);
  go(blank(selectionKeys));
  if (hadFocus) panelOpener?.focus();
}

function panelHeader(eyebrow, title) {
  const locate = () => {
    const { from, to } = padded(selectedStretch());
    const unhide = filteredLanes().includes(selectedLane()) ? {} : blank(['q', 'severity', 'source', 'only']);
    go({ view: 'timeline', ...unhide, ...rangePatch(from, to) });
  };
  return h('header',
    h('p.eyebrow', eyebrow, h('span.actions',
      selectedLane() && h('button.quiet', { id: 'locate', onclick: locate, title: 'Zoom the timeline to this (f)' }, 'Locate'),
      h('button.quiet', { onclick: closePanel, ariaLabel: 'Close', title: 'Close (Esc)' }, '✕'))),
    h('h2', title));
}

function findingDetails(finding) {
  const effects = page.findings.filter(other => other.causes.includes(finding.id));
  return [
    panelHeader([h(`span.severity.${finding.severity}`, h(`span.sign.${finding.severity}`), finding.severity), h('span.rule', finding.rule)], finding.summary),
    h('p', finding.explanation),
    finding.advice && h('p.advice', finding.advice.split('`').map((part, i) => (i % 2 ? h('code', part) : part))),
    pairs([
      ['object', objectLink(finding.object, finding.lane)],
      ['container', finding.container],
      ['when', dotted(stretch(finding), figure(finding), finding.ongoing && 'still so at the last evidence')],
      ['related', finding.related.length > 0 ? finding.related.map(object => h('div', objectLink(object, laneOf(object, '', finding.from)))) : ''],
    ]),
    titled('Caused by', finding.causes.map(id => findingsByID.get(id)).filter(Boolean).map(findingItem)),
    titled('Led to', effects.map(findingItem)),
    titled('Evidence', entryList(finding.evidence.map(inFull), { object: finding.object, unfolded: state.at ? 0 : 3 })),
    titled('Alike', alikeOf(finding).map(findingItem)),
    titled('Facts', [pairs(Object.entries(finding.facts).map(([key, value]) => [key, [value].flat().join(', ')]))].filter(Boolean)),
  ];
}

// The other findings that share the finding's step in a chain.
function alikeOf(finding) {
  const step = page.incidents.flatMap(incident => stepsIn([incident.chain])).find(step => step.findings.includes(finding.id));
  return step ? findingsOf(step).filter(other => other !== finding) : [];
}

function laneDetails(lane) {
  const silences = new Map(Object.entries(lane.silences ?? {}).map(([index, seconds]) => [page.entries[index], seconds]));
  const shown = lane.story.filter(isFromSource), mostSpans = 12;
  const spans = lane.spans.toSorted((a, b) => (b.to - b.from) - (a.to - a.from)).slice(0, mostSpans).sort((a, b) => a.from - b.from);
  return [
    panelHeader([h('span', lane.kind), lane.namespace && h('span', lane.namespace)], lane.name),
    pairs([
      ...lane.relations.map(({ relation, object, inferred }) => [relation, [objectLink(object, laneOf(object, '', lane.from)), inferred && h('span.faint', ' (inferred)')]]),
      ...livesOf(lane.object).filter(life => life !== lane && life.uid).map(life => ['same name', link('a', targetOf(life), stretch(life) || life.uid)]),
      ['uid', lane.uid && h('code', lane.uid)],
    ]),
    titled('Findings', lane.findings.toSorted((a, b) => b.rank - a.rank).map(findingItem)),
    titled(lane.spans.length > mostSpans ? 'Longest phases' : 'Phases', spans.map(span => spanItem(lane, span))),
    titled(state.source ? `Timeline, from ${state.source}` : 'Timeline', entryList(shown, { object: lane.object, silences, terms: termsLeft(lane, searchTerms()) })),
    h('p.faint', lane.omitted > 0 && `${count(lane.omitted, 'more line')} of this timeline can be seen with:`),
    h('pre.command', commandFor(lane.object), lane.omitted > 0 && ' --all'),
  ];
}

function absentDetails(object) {
  return [panelHeader('not on this page', object), h('p.faint', 'If the bundle knows this object, this tells its story:'), h('pre.command', commandFor(object))];
}

function objectLink(object, lane) {
  return lane ? link('a', targetOf(lane), object) : object;
}

function findingItem(finding) {
  return link('a.item', { finding: finding.id }, sign(finding.severity), h('span', finding.summary));
}

function spanItem(lane, span) {
  const { from, to } = rangePatch(span.from, span.to);
  return link('a.item', { ...targetOf(lane), at: firstLineOf({ span }), measure: from && `${from}/${to}` },
    swatch(span.name), h('span', dotted(span.name, span.container)), h('time', stretch(span)), h('span.figure', figure(span)));
}
