// The pages work without this, but for keys, PDFs, pictures, and saving a comment or points as soon as they are left.

// The cookie has the token now, so keep it out of the history and out of copied links.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

// A second key, pressed before the next page has come, must not mark this answer again.
let isLeaving = false;
addEventListener("submit", () => { isLeaving = true; });
addEventListener("pageshow", event => { if (event.persisted) location.reload(); });

addEventListener("keydown", event => {
  const isTyping = event.target.matches("input, textarea, select");
  if (isTyping && event.key === "Escape") event.target.blur();
  if (isTyping || isLeaving || event.repeat || event.ctrlKey || event.altKey || event.metaKey) return;

  // A digit is known by its place, since Shift and some layouts give it another sign.
  const digit = event.code.match(/^(?:Digit|Numpad)([1-9])$/);
  const key = digit ? digit[1] : event.key.toLowerCase();
  const control = [...document.querySelectorAll("[data-key]")].find(own => own.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input, textarea")) {
    control.focus();
    return;
  }
  if (digit) control.name = event.shiftKey ? "toggle" : "add";
  control.click();
});

// A comment and other points are saved as they are typed. Saves run one at a time, and before any form is sent.
const fields = [...document.querySelectorAll("[data-saves-itself]")];
if (fields.length) {
  const form = fields[0].form;
  const status = document.getElementById("save-status");
  const getSaved = field => form.elements["was:" + field.name];
  let timer;
  let saving = null;

  async function sendEdits() {
    const edits = fields.filter(field => field.value !== getSaved(field).value && field.checkValidity());
    if (!edits.length) return;
    const body = new URLSearchParams();
    for (const name of ["work", "seen"]) body.set(name, form.elements[name].value);
    for (const field of edits) {
      body.set(field.name, field.value);
      body.set(getSaved(field).name, getSaved(field).value);
    }
    const request = {method: "POST", body, keepalive: true, redirect: "manual"};
    const response = await fetch(form.action, request).catch(() => null);
    const isSaved = response?.type === "opaqueredirect";
    if (isSaved) for (const field of edits) getSaved(field).value = body.get(field.name);
    status.textContent = isSaved ? "Saved." : "Not saved. Copy it, and see whether autograder mark still runs.";
  }

  function save() {
    clearTimeout(timer);
    if (isLeaving) return;
    const current = saving = (saving ?? Promise.resolve()).then(sendEdits).then(() => {
      if (saving === current) saving = null;
    });
  }

  function leaveAfterSaving(event, leave) {
    if (!saving) return;
    event.preventDefault();
    event.stopPropagation();
    isLeaving = true;
    saving.then(() => setTimeout(leave));
  }

  for (const field of fields) {
    field.addEventListener("input", () => {
      status.textContent = "";
      clearTimeout(timer);
      if (field.matches("textarea")) timer = setTimeout(save, 1500);
    });
    field.addEventListener("change", save);
  }
  form.addEventListener("submit", event => leaveAfterSaving(event, () => form.requestSubmit(event.submitter)));
  for (const link of document.querySelectorAll("a[data-key]")) {
    link.addEventListener("click", event => {
      if (!form.reportValidity()) event.preventDefault();
      else leaveAfterSaving(event, () => location.assign(link.href));
    });
  }
  addEventListener("pagehide", () => isLeaving || sendEdits());
}

// After loading, since going to the line's anchor takes the focus away.
addEventListener("load", () => setTimeout(() => document.querySelector("[data-focus]")?.focus()));

for (const place of document.querySelectorAll("[data-pages]")) {
  fetch(place.dataset.pages)
    .then(response => response.ok ? response.text() : Promise.reject())
    .then(html => { place.innerHTML = html; })
    .catch(() => { place.textContent = "Its pages could not be fetched."; });
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details:not(.screen)")) details.open = true;
});
