// Starts the page, and brings it in line with the state. The files of this folder share one scope.

async function start() {
  const root = document.documentElement;
  try {
    await loadPage();
  } catch (error) {
    Object.assign(byID('failure'), { hidden: false, textContent: `The timeline could not be unpacked, so only the incidents are shown. The file may be cut short. (${error})` });
    return;
  }
  root.classList.toggle('framed', window !== window.top);
  root.classList.add('live');
  byID('theme').addEventListener('click', switchTheme);
  darkPreferred.addEventListener('change', recolour);
  setUpIncidents();
  setUpTimeline();
  setUpFiles();
  setUpKeys();
  followLinks();
  restore();
}

// changed says whether a key of the state differs from what is on the page.
function render(changed) {
  if (changed('view')) {
    for (const view of views) byID(`view=${view}`).classList.toggle('current', view === state.view);
    markCurrent(document.querySelectorAll('nav a'), anchor => anchor.dataset.view === state.view);
  }
  if ([...selectionKeys, 'source', 'q'].some(changed)) {
    keepingPlace(() => renderPanel(changed));
    markSelectedLinks();
  }
  if (state.view === 'incidents' && changed('incident')) showIncident();
  if (state.view === 'timeline') renderTimeline(changed);
}

// The panel takes width from the view, whose text then flows anew. What was clicked must stay where it is.
function keepingPlace(change) {
  const anchor = [document.activeElement, panelOpener].find(element => element?.closest('.incident'));
  const top = anchor?.getBoundingClientRect().top;
  change();
  if (anchor) byID('view=incidents').scrollTop += anchor.getBoundingClientRect().top - top;
}

const darkPreferred = matchMedia('(prefers-color-scheme: dark)');

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = (dataset.theme ? dataset.theme === 'dark' : darkPreferred.matches) ? 'light' : 'dark';
  recolour();
}

function recolour() {
  palette.clear();
  repaint();
}
