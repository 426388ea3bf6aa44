// @ts-check

// What the console does in the browser beyond htmx: stay live, keep what is being typed, edit lists
// and answer the keyboard. Every decision is the server's.

/** @type {{trigger(target: Element, name: string): void, process(element: Element): void}} */
const hx = Reflect.get(window, "htmx");
/** @type {{defaults: {callbacks: Record<string, Function>}}} */
// @ts-expect-error The vendored script declares it.
const morph = Idiomorph;

const TEXT_BOXES = "input:not([type=checkbox], [readonly]), textarea";

/**
 * Listens for an event on every element, present or to come, that matches the selector.
 * @param {string} name
 * @param {string} selector
 * @param {(element: any, event: any) => void} handle
 */
function on(name, selector, handle) {
  document.addEventListener(name, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(element, event);
  });
}

/** @param {string} name @param {string} value */
function remember(name, value) {
  document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

remember("allot_zone", Intl.DateTimeFormat().resolvedOptions().timeZone);

on("click", "[data-theme-switch]", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("allot_theme", (root.dataset.theme = dark ? "light" : "dark"));
});

// Staying live. Pages ask again with short requests, so any number of tabs share a few connections.

let ticks = 0;
function tick() {
  hx.trigger(document.body, "beat");
  const dueWhenHidden = ++ticks % 5 === 0 && document.querySelector("[data-live-when-hidden]");
  if (!document.hidden || dueWhenHidden) hx.trigger(document.body, "tick");
}
new Worker(document.body.dataset.ticker ?? "").onmessage = tick;
document.addEventListener("visibilitychange", tick);

on("htmx:afterRequest", "*", (element, { detail }) => {
  const status = detail.xhr.status;
  if (element.id === "main") document.body.classList.toggle("stale", status === 0 || status >= 500);
  if (element.matches("[data-keep=until-sent]")) {
    delete element.dataset.edited;
  } else if (element.matches("[data-keep][method=post]") && detail.successful) {
    element.reset();
    delete element.dataset.edited;
  }
});

// A refusal of ours says where it goes. A proxy's error page does not, and is never shown.
on("htmx:beforeSwap", "*", (_, { detail }) => {
  if (detail.xhr.status === 422 || detail.xhr.getResponseHeader("HX-Retarget")) detail.shouldSwap = true;
});

on("htmx:sendError", "form[method=post]", () => {
  const toast = Object.assign(document.createElement("p"), { className: "toast bad" });
  toast.textContent = "Allot cannot be reached. Check the connection, then try again.";
  document.getElementById("toast")?.replaceChildren(toast);
});

// A redraw leaves alone a form that has been edited, the box being typed in, and what was unfolded.
// Idiomorph's own ignoreActiveValue would also freeze whatever else has the focus, such as the page.
on("input", "form[data-keep]", (form) => (form.dataset.edited = ""));
morph.defaults.callbacks.beforeNodeMorphed = (/** @type {Node} */ old) =>
  !(old instanceof HTMLElement && old.matches("[data-edited]"));
morph.defaults.callbacks.beforeAttributeUpdated = (/** @type {string} */ name, /** @type {Element} */ element) =>
  name !== "open" && !(name === "value" && element === document.activeElement && element.matches(TEXT_BOXES));

// The first click of a double click can redraw the page, and leave another item's button under the second.
on("click", "[data-single-click] button", (_, event) => event.detail > 1 && event.preventDefault());

// Editors.

// What was chosen for one key means nothing for another, so the controls after it start afresh.
on("change", "[data-leads]", (select) => {
  while (select.nextElementSibling) select.nextElementSibling.remove();
});

on("change", "[data-redraw]", (element) => element.closest("form").querySelector("button[value=redraw]").click());

on("htmx:afterSettle", "#main", (_, { detail, target: drawn }) => {
  if (detail.requestConfig.verb !== "post") return;
  for (const fold of drawn.querySelectorAll("details:has(.wrong, [aria-invalid])")) fold.open = true;
  const wrong = drawn.querySelector(".wrong [aria-invalid]") ?? drawn.querySelector(".wrong :is(input:not([type=hidden]), select, textarea)");
  const news = wrong ?? drawn.querySelector("[role=alert], [data-result]");
  news?.scrollIntoView({ block: wrong ? "center" : news.dataset.result || "nearest" });
  wrong?.focus({ preventScroll: true });
});

const NAMING = ["name", "id", "for", "list", "aria-labelledby", "data-row", "data-rows", "hx-get", "hx-params"];

/**
 * Gives a row another name, such as order[2], and so too its controls and the lists within it.
 * @param {HTMLElement} row
 * @param {string} to
 */
function rename(row, to) {
  const from = row.dataset.row ?? "";
  /** @param {Element} element */
  const visit = (element) => {
    for (const attribute of NAMING.flatMap((name) => element.getAttributeNode(name) ?? [])) {
      attribute.value = attribute.value.replace(from, to).replace(encodeURIComponent(from), encodeURIComponent(to));
    }
    for (const child of (element instanceof HTMLTemplateElement ? element.content : element).children) visit(child);
  };
  visit(row);
  hx.process(row);
}

on("click", "[data-add-row]", (button) => {
  const template = button.previousElementSibling;
  const row = template.content.firstElementChild.cloneNode(true);
  template.before(row);
  rename(row, `${button.parentElement.dataset.rows}[${template.dataset.next++}]`);
  row.querySelector("[name]:not([type=hidden], .join), button").focus();
});

on("click", "[data-raise-row]", (button) => {
  const row = button.closest(".row");
  const above = row.previousElementSibling;
  const name = row.dataset.row;
  row.after(above);
  rename(row, above.dataset.row);
  rename(above, name);
});

on("click", "[data-remove-row]", (button) => {
  const row = button.closest(".row");
  // When the first test of an alternative goes, the next one starts it.
  const [join, nextJoin] = [row, row.nextElementSibling].map((each) => each.querySelector(":scope > * > .join"));
  if (join && nextJoin) nextJoin.value ||= join.value;
  row.parentElement.lastElementChild.focus();
  row.remove();
});

/** Turns what was typed into a ticked chip. @param {HTMLInputElement} input */
function addToken(input) {
  const value = input.value.trim();
  if (!value) return;
  const chip = Object.assign(document.createElement("label"), { className: "chip" });
  chip.append(
    Object.assign(document.createElement("input"), { type: "checkbox", name: input.name, value, checked: true }),
    Object.assign(document.createElement("span"), { textContent: value }),
  );
  input.before(chip);
  input.value = "";
}
on("keydown", "[data-token]", (input, event) => {
  const inQuotes = /^"[^"]*$/.test(input.value);
  if (event.key !== "Enter" && (event.key !== "," || inQuotes)) return;
  event.preventDefault();
  addToken(input);
});
on("input", "[data-token]", (input, event) => {
  const pickedSuggestion = !event.inputType || event.inputType === "insertReplacementText";
  if (pickedSuggestion) addToken(input);
});

on("click", "[data-select-all]", (input) => input.select());
on("click", ".toast", (toast) => toast.remove());

// The keyboard.

/** Moves the focus to a later or an earlier row. @param {number} step */
function moveFocus(step) {
  const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("main a.lead")]);
  const at = rows.findIndex((row) => row === document.activeElement);
  rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.focus();
}

/** @param {string} selector @returns {HTMLElement | null} */
const find = (selector) => document.querySelector(selector);

let previousKey = "";
on("keydown", "*", (element, event) => {
  if (event.key === "Escape") find(".toast")?.remove();
  const typing = element.matches(`${TEXT_BOXES}, select`);
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  /** @type {Record<string, () => void>} */
  const shortcuts = {
    j: () => moveFocus(1),
    k: () => moveFocus(-1),
    "/": () => find("input[type=search]")?.focus(),
    "?": () => find("#shortcuts")?.togglePopover(),
  };
  if (previousKey === "g") {
    find(`[data-go="${CSS.escape(event.key)}"]`)?.click();
  } else if (event.key in shortcuts) {
    event.preventDefault();
    shortcuts[event.key]();
  }
  previousKey = event.key;
});
