// Turns the still picture into one that fits its screen, with zoom, search and keys.
// Names reach this script, and leave it, only as text nodes.
(() => {
  const svg = document.currentScript.closest('svg');
  const find = selector => svg.querySelector(selector);
  const [header, row, cell, inset, firstWide] = svg.dataset.layout.split(' ').map(Number);
  const hint = 'Click or tap a frame to zoom in and see its values. Arrow keys move, Enter zooms, Escape resets.';
  const group = find('.tc-frames'), narrow = find('.tc-narrow');
  const nodes = readNodes(), frames = nodes.filter(node => node.g), root = frames[0];
  const levels = frames.reduce((most, f) => Math.max(most, f.level), 0) + 1;
  const isIcicle = Number(root.rect.getAttribute('y')) === header;
  let zoomed = root, current = root, chosen = null, span = 0;

  // Parents come first. A frame lists the nodes after it that are too narrow to draw.
  function readNodes() {
    const names = narrow.textContent.split('\n'), path = [], all = [];
    const add = node => all.push(path[node.level] = { ...node, parent: path[node.level - 1] });
    for (const g of group.children) {
      const [level, left, share] = g.dataset.at.split(' ').map(Number);
      const [title, rect, text] = g.children;
      const [name, ...figures] = title.textContent.split('\n');
      add({ level, share, name, left, figures, g, rect, text });
      for (const item of g.dataset.narrow?.split(',') ?? []) {
        const [level, index, share] = item.split(' ').map(Number);
        add({ level, share, name: names[index] });
      }
    }
    return all;
  }

  function html(tag, properties, ...children) {
    const element = document.createElementNS('http://www.w3.org/1999/xhtml', tag);
    element.append(...children);
    return Object.assign(element, properties);
  }

  // SVG's text cannot wrap, so the heading moves into HTML.
  function takeText(text, tag = 'div') {
    const parts = Array.from(text.childNodes, part => part.data ?? takeText(part, 'span'));
    const whole = text.dataset.whole;
    text.remove();
    return html(tag, { className: text.getAttribute('class') }, ...(whole ? [whole] : parts));
  }

  function shorten(name, width) {
    const cells = Math.floor(width / cell);
    let used = 0, start = '';
    for (const c of name) {
      used += c.codePointAt(0) < firstWide ? 1 : 2;
      if (used > cells) return cells < 3 ? '' : start + '…';
      if (used < cells) start += c;
    }
    return name;
  }

  function zoom(target) {
    const callers = new Set(), inside = new Set([zoomed = target]);
    for (let f = target.parent; f; f = f.parent) callers.add(f);
    for (const f of frames) {
      if (inside.has(f.parent)) inside.add(f);
      const isCaller = callers.has(f);
      f.isShown = isCaller || inside.has(f);
      f.g.classList.toggle('tc-caller', isCaller);
      if (f.g.classList.toggle('tc-outside', !f.isShown)) continue;
      const x = isCaller ? 0 : span * (f.left - target.left) / target.share;
      const width = isCaller ? span : span * f.share / target.share;
      f.rect.setAttribute('x', x);
      f.rect.setAttribute('width', width);
      f.text.setAttribute('x', x + inset);
      f.text.textContent = shorten(f.name, width - 2 * inset);
    }
  }

  // A name matches as it is typed, or as a regular expression. Recursion counts once.
  function search(query) {
    const percent = part => part > 0 && part < 5e-5 ? 'under 0.01%' : `${(100 * part).toFixed(2)}%`;
    let pattern = null, share = 0, unseen = 0;
    try { pattern = new RegExp(query, 'i'); } catch { /* then it is only text */ }
    for (const f of nodes.slice(1)) {
      const matches = query !== '' && (f.name.includes(query) || !!pattern?.test(f.name));
      f.g?.classList.toggle('tc-match', matches);
      if (matches && !f.parent.counted) {
        share += f.share;
        unseen += f.g ? 0 : f.share;
      }
      f.counted = matches || f.parent.counted;
    }
    matched.textContent = query && `matched: ${narrow.dataset.partial ? 'at least ' : ''}${percent(share)}` +
      (unseen ? ` (${percent(unseen)} in frames too narrow to draw)` : '');
  }

  function describe(f) {
    details.textContent = f ? [f.name, ...f.figures].join(' · ') : hint;
  }

  // Tab stops at one frame of a graph, and the arrow keys reach the others.
  function setTabStop(f) {
    if (current !== f) current.g.removeAttribute('tabindex');
    (current = f).g.setAttribute('tabindex', 0);
  }

  function choose(f) {
    f.g.setAttribute('tabindex', 0);
    f.g.focus();
    setTabStop(f);
    describe(chosen = f);
    fit();
    details.scrollIntoView({ block: 'nearest' });
  }

  function neighbour(key) {
    const shown = frames.filter(f => f.isShown), peers = shown.filter(f => f.level === current.level);
    const wider = (a, b) => a?.share >= b.share ? a : b;
    const callee = shown.filter(f => f.parent === current).reduce(wider, null);
    return {
      ArrowLeft: peers[peers.indexOf(current) - 1] ?? current,
      ArrowRight: peers[peers.indexOf(current) + 1] ?? current,
      ArrowUp: (isIcicle ? current.parent : callee) ?? current,
      ArrowDown: (isIcicle ? callee : current.parent) ?? current,
    }[key];
  }

  function onKey(event) {
    const next = neighbour(event.key);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (next) choose(next);
    else if (event.key === 'Enter' || event.key === ' ') zoom(current);
    else return;
    event.preventDefault();
  }

  function showRoot() {
    view.scrollTop = isIcicle ? 0 : view.scrollHeight;
  }

  function reset() {
    zoom(root);
    search(input.value = '');
    if (group.contains(document.activeElement)) choose(root);
    else setTabStop(root);
    describe(chosen = null);
    showRoot();
  }

  // A graph in a closed part of a page has no width until that opens.
  function fit() {
    const wasHidden = !span;
    svg.style.height = `${panel.offsetHeight}px`;
    if (span === view.clientWidth) return;
    span = view.clientWidth;
    zoom(zoomed);
    if (wasHidden) showRoot();
  }

  const input = html('input', { placeholder: 'Search', ariaLabel: 'Search', oninput: () => search(input.value) });
  const matched = html('div', { className: 'tc-note tc-matched', role: 'status' });
  const details = html('div', { className: 'tc-details' }, hint);
  const picture = document.createElementNS(svg.namespaceURI, 'svg');
  const view = html('div', { className: 'tc-window' }, picture);
  const controls = html('div', { className: 'tc-controls' }, input, html('button', { onclick: reset }, 'Reset'));
  const panel = html('div', { className: 'tc-panel' },
    html('div', { className: 'tc-head' }, takeText(find('.tc-title')), controls),
    takeText(find('.tc-note')), matched, view, details);

  // Without this, a phone lays a lone SVG out for a desktop's width.
  if (svg === document.documentElement)
    svg.append(html('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }));
  svg.removeAttribute('viewBox');
  picture.style.height = `${levels * row}px`;
  group.setAttribute('transform', `translate(0 ${-header})`);
  picture.append(group);
  find('foreignObject').append(panel);
  for (const f of frames) {
    f.g.setAttribute('role', 'button');
    f.g.onclick = () => { zoom(f); choose(f); };
    f.g.onmouseover = () => describe(f);
    f.g.onmouseout = () => describe(chosen);
  }
  setTabStop(root);
  view.addEventListener('focusin', () => describe(chosen = current));
  view.addEventListener('keydown', onKey);
  document.addEventListener('keydown', event => event.key === 'Escape' && reset());
  fit();
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(panel);
})();
