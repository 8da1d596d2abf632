// The page is complete without this. It adds the theme switch, the filter and the keys.
"use strict";
const byId = (id) => document.getElementById(id);
const root = document.documentElement;

byId("theme").hidden = false;
byId("theme").addEventListener("click", () => {
  const current = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = current === "dark" ? "light" : "dark";
});

const findings = [...document.querySelectorAll(".finding")];
const texts = new Map(findings.map((finding) => [finding, finding.textContent.toLowerCase()]));

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  for (const [finding, text] of texts) {
    const isWanted = !byId("unexpected").checked || finding.dataset.kind === "unexpected";
    finding.hidden = !(isWanted && words.every((word) => text.includes(word)));
  }
  for (const cause of document.querySelectorAll(".cause")) {
    cause.hidden = !cause.querySelector(".finding:not([hidden])");
  }
  byId("shown").textContent = `${findings.filter((finding) => !finding.hidden).length} of ${findings.length}`;
}

function move(step) {
  const shown = findings.filter((finding) => !finding.hidden);
  const current = shown.indexOf(document.activeElement.closest(".finding"));
  shown[Math.max(0, current + step)]?.querySelector("summary").focus();
}

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const keys =
    event.target === byId("filter")
      ? { Enter: () => move(1) }
      : { j: () => move(1), k: () => move(-1), "/": () => byId("filter").focus() };
  if (Object.hasOwn(keys, event.key)) {
    event.preventDefault();
    keys[event.key]();
  }
}

function openLinked() {
  byId(location.hash.slice(1))?.setAttribute("open", "");
}

if (findings.length) {
  byId("controls").hidden = false;
  byId("controls").addEventListener("input", filter);
  document.addEventListener("keydown", press);
  window.addEventListener("hashchange", openLinked);
  filter();
  openLinked();
}
