// The address says which page is shown, so Back and direct links work.
const wholeClass = document.getElementById("class");
const one = document.getElementById("one");
let placeInClass = 0;
let lastLink;

function showPage() {
  const template = document.getElementById("page-" + location.hash.slice(1));
  one.lastElementChild.replaceChildren(template ? template.content.cloneNode(true) : "");
  one.hidden = !template;
  wholeClass.hidden = !!template;
  if (!template) lastLink?.focus({preventScroll: true});
  else one.focus({preventScroll: true});
  scrollTo(0, template ? 0 : placeInClass);
}
history.scrollRestoration = "manual";
wholeClass.addEventListener("click", event => {
  placeInClass = scrollY;
  lastLink = event.target.closest("a");
});
addEventListener("hashchange", showPage);
showPage();

const body = document.getElementById("submissions").tBodies[0];
const headers = document.querySelectorAll("#submissions thead th");
headers.forEach((header, column) => header.addEventListener("click", () => {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  const text = row => row.cells[column].textContent;
  const amount = row => isNaN(text(row)) ? -1e9 : Number(text(row));
  const order = (a, b) => column < 2 ? text(a).localeCompare(text(b), undefined, {numeric: true}) : amount(a) - amount(b);
  headers.forEach(other => { other.ariaSort = null; });
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  body.append(...[...body.rows].sort((a, b) => sign * order(a, b)));
}));

// The table is far down the page, so the first matches are repeated below the box.
const MAX_MATCHES = 8;
function showMatches(rows) {
  const lines = (rows ?? []).slice(0, MAX_MATCHES).map(row => {
    const line = document.createElement("p");
    line.append(row.querySelector("a").cloneNode(true), ` · ${row.cells[2].textContent} · ${row.cells[1].textContent}`);
    return line;
  });
  if (rows && !rows.length) lines.push("Nobody matches.");
  if (rows?.length > MAX_MATCHES) lines.push(`The table of students has the other ${rows.length - MAX_MATCHES}.`);
  document.getElementById("matches").replaceChildren(...lines);
}

// As `letters` in intake/names.py, which made each row's text to search.
const letters = text => text.toLowerCase().replaceAll("ß", "ss").normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "");
document.getElementById("filter").addEventListener("input", event => {
  const words = event.target.value.split(/\s+/).map(letters);
  for (const row of body.rows) {
    const known = row.dataset.search + " " + letters(row.cells[1].textContent);
    row.hidden = !words.every(word => known.includes(word));
  }
  showMatches(words.some(Boolean) ? [...body.rows].filter(row => !row.hidden) : null);
});

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details:not(.screen)")) details.open = true;
});
