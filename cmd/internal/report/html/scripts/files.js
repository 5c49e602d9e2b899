// Lists the bundle's files, by what they were read as or why they were skipped.

function setUpFiles() {
  byID('file-search').addEventListener('input', renderFiles);
  renderFiles();
}

function renderFiles() {
  const term = byID('file-search').value.toLowerCase();
  const matching = page.files.filter(file => file.file.toLowerCase().includes(term));
  const groups = Map.groupBy(matching, file => (file.skipped ? `Skipped: ${file.skipped}` : `Read as ${file.format}`));
  byID('files').replaceChildren(...[...groups].sort(([a], [b]) => compare(a, b)).map(([title, files]) => {
    const lines = files.reduce((sum, file) => sum + file.lines, 0);
    const element = fold('details', [title, h('span.faint', dotted(count(files.length, 'file'), lines > 0 && count(lines, 'line')))], () => fileTable(files));
    if (term || page.files.length <= 30) element.unfold();
    return element;
  }));
}

function fileTable(files) {
  const most = 200;
  const row = file => {
    addTimes(file);
    return h('tr',
      h('td', h('code', file.file)),
      h('td.figure', file.skipped ? count(file.bytes, 'byte') : count(file.lines, 'line')),
      h('td.figure', stretch(file)),
      h('td.figure.faint', dotted(file.partial && 'partial', file.holes.length > 0 && count(file.holes.length, 'hole'))));
  };
  return [h('table', files.slice(0, most).map(row)), files.length > most && h('p.faint', `${count(files.length - most, 'more file')}: search to find one.`)];
}
