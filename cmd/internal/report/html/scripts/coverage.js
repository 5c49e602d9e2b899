// Works out the stretches of which the logs say nothing.

let anyCoverage;

function coveredByAny() {
  if (!anyCoverage) {
    anyCoverage = [];
    for (const { from, to } of page.evidence.rows.flatMap(row => row.spans).sort((a, b) => a.from - b.from)) {
      const last = anyCoverage.at(-1);
      if (last && from - last.to < minute) last.to = Math.max(last.to, to);
      else anyCoverage.push({ from, to });
    }
  }
  return anyCoverage;
}

function coveredByNode(lane) {
  return lane.kind === 'node' && page.evidence.rows.find(row => row.object === lane.object && row.name === 'node logs')?.spans;
}

// Returns what lies before, between and after the covered stretches.
function gapsIn(covered) {
  return [...covered, { from: Infinity }].map(({ from }, i) => ({ from: covered[i - 1]?.to ?? -Infinity, to: from }));
}
