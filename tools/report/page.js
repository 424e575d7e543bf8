/* Adds Copy buttons, and shows a picture's values on a tap or by keyboard. The page reads well without it. */
(() => {
  'use strict';

  for (const command of document.querySelectorAll('.command pre')) {
    const button = document.createElement('button');

    button.textContent = 'Copy';
    button.ariaLive = 'polite';
    button.onblur = () => { button.textContent = 'Copy'; };
    /* Unlike navigator.clipboard, this also works on a page that is served over plain HTTP. */
    button.onclick = () => {
      getSelection().selectAllChildren(command);
      button.textContent = document.execCommand('copy') ? 'Copied' : 'Selected';
    };
    command.onfocus = () => getSelection().selectAllChildren(command);
    command.after(button);
  }

  const MARGIN = 6;
  const values = document.createElement('div');
  let chosen = null;

  values.className = 'values';
  values.role = 'status';
  document.body.append(values);

  function hide() {
    chosen?.classList.remove('chosen');
    chosen = null;
    values.textContent = '';
    values.style.left = 0;
  }

  /* The box goes below the picture, clear of the finger, unless the screen ends there. */
  function show(picture, part, text) {
    hide();
    chosen = part;
    chosen.classList.add('chosen');
    values.textContent = text;
    const { top, bottom } = picture.getBoundingClientRect(), { offsetWidth, offsetHeight } = values;
    const room = document.documentElement.clientWidth - offsetWidth - MARGIN;
    const fitsBelow = bottom + MARGIN + offsetHeight <= innerHeight;

    values.style.left = `${scrollX + Math.max(MARGIN, Math.min(middleOf(part) - offsetWidth / 2, room))}px`;
    values.style.top = `${scrollY + (fitsBelow ? bottom + MARGIN : Math.max(top - MARGIN - offsetHeight, 0))}px`;
  }

  function middleOf(part) {
    const { left, right } = part.getBoundingClientRect();

    return (left + right) / 2;
  }

  function distance(part, x) {
    const { left, right } = part.getBoundingClientRect();

    return Math.max(left - x, x - right);
  }

  /* A bar's segments may be too thin to hit, so a tap gives them all. */
  for (const bar of document.querySelectorAll('.bar'))
    bar.onclick = () => show(bar, bar, [...bar.children].map(segment => segment.title).join('\n'));

  for (const chart of document.querySelectorAll('.chart svg, .bars')) {
    const strips = [...chart.querySelectorAll('rect')];
    const choose = strip => strip && show(chart, strip, strip.textContent);

    chart.tabIndex = 0;
    chart.ariaLabel = 'Chart. The arrow keys give its values.';
    chart.onclick = ({ clientX }) => choose(strips.reduce(
      (best, strip) => distance(strip, clientX) < distance(best, clientX) ? strip : best, strips[0]));
    chart.onkeydown = event => {
      const at = strips.indexOf(chosen);
      const next = { ArrowLeft: Math.max(at - 1, 0), ArrowRight: at + 1, Home: 0, End: strips.length - 1 }[event.key];

      if (next === undefined || event.altKey)
        return;
      event.preventDefault();
      choose(strips[next]);
    };
  }

  addEventListener('click', hide, true);
  addEventListener('resize', hide);
  addEventListener('keydown', ({ key }) => (key === 'Escape' || key === 'Tab') && hide());
})();
