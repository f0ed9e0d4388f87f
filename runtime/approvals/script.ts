// The page's one script. Every decision is a plain form that works without it, and the policy allows exactly these bytes.
export const SCRIPT = String.raw`
const main = document.querySelector('main');
const all = (selector, root = main) => [...root.querySelectorAll(selector)];

// Keeps the page true without loading it again, so that scroll, focus and ticks stay where they are.
const drawn = new Map(all('[data-live]').map((part) => [part.dataset.live, part.innerHTML]));
async function update() {
  const response = await fetch(main.dataset.address, { headers: { 'x-update': '1' } });
  if (!response.ok) return response.status >= 500;
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html').querySelector('main');
  if (fresh.dataset.revision !== main.dataset.revision) return location.replace(main.dataset.address);
  for (const { dataset: { live }, innerHTML } of all('[data-live]', fresh)) {
    const part = main.querySelector('[data-live="' + live + '"]');
    if (part && drawn.get(live) !== innerHTML) part.innerHTML = innerHTML;
    drawn.set(live, innerHTML);
  }
  return Boolean(fresh.dataset.seconds);
}
let isDeciding = false;
(async () => {
  // A forgotten tab asks less and less often.
  for (let seconds = Number(main.dataset.seconds); seconds; seconds = Math.min(seconds * 1.03, 30)) {
    await new Promise((wake) => setTimeout(wake, seconds * 1000));
    if (!document.hidden && !isDeciding && !(await update().catch(() => true))) break;
  }
})();

main.addEventListener('submit', (event) => {
  if (isDeciding || event.submitter?.hidden) return event.preventDefault();
  isDeciding = true;
  main.setAttribute('aria-busy', 'true');
});
addEventListener('pageshow', () => {
  isDeciding = false;
  main.removeAttribute('aria-busy');
});

const tools = main.querySelector('.tools');
if (tools) {
  const plain = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  const rows = all('.rows input').map((box) => ({ box, item: box.closest('li'), ...box.dataset }));
  const [every, search, duplicates] = all('input', tools);
  const { lang } = document.documentElement;
  const SCALE = 40;
  const units = ([whole, fraction = '']) => BigInt(whole + fraction.padEnd(SCALE, '0').slice(0, SCALE));
  function money([code, sum]) {
    const style = /^[A-Z]{3}$/.test(code) ? { style: 'currency', currency: code } : { minimumFractionDigits: 2 };
    const text = new Intl.NumberFormat(lang, { ...style, maximumFractionDigits: 20 }).format(sum + 'e-' + SCALE);
    return style.style ? text : (text + ' ' + code).trim();
  }
  function tally() {
    const ticked = rows.filter(({ box }) => box.checked);
    const sums = new Map();
    for (const { amount, currency = '' } of ticked) {
      if (amount) sums.set(currency, (sums.get(currency) ?? 0n) + units(amount.split('.')));
    }
    const totals = [...sums].map(money).join(' + ');
    main.querySelector('output').value = ticked.length.toLocaleString(lang) + (totals && ' · ' + totals);
    main.querySelector('.primary').disabled = ticked.length === 0;
    every.checked = rows.every(({ box, item }) => item.hidden || box.checked || box.name === 'duplicate');
  }
  function filter() {
    const words = plain(search.value).split(' ');
    for (const row of rows) {
      row.text ??= plain(row.item.textContent + ' ' + row.tool);
      const isOut = (duplicates?.checked && row.box.name !== 'duplicate') || !words.every((word) => row.text.includes(word));
      if (row.item.hidden !== isOut) row.item.hidden = isOut;
    }
    for (const list of all('.rows ul')) list.hidden = !list.querySelector('li:not([hidden])');
  }
  main.addEventListener('input', ({ target }) => {
    if (target === search || target === duplicates) filter();
    // A possible duplicate is only ever ticked by itself.
    for (const { box, item } of target === every ? rows : []) {
      if (!item.hidden && !(every.checked && box.name === 'duplicate')) box.checked = every.checked;
    }
    tally();
  });
  for (const part of all('.tools, .tally')) part.hidden = false;
  addEventListener('pageshow', tally);
  tally();
}
`;
