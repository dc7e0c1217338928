// All that a reader chooses stands in the address, as in #trend&series=all_gather&size=8. A control
// only changes the address, and is drawn from it, so reload and Back cannot part the two.

function parseAddress(hash) {
  const section = /^#([^&=]*)(&|$)/.exec(hash)?.[1] ?? "";
  const choices = new URLSearchParams(hash.slice(1 + section.length));
  return { section, choices: Object.fromEntries(choices) };
}

let address = parseAddress(location.hash);
const followers = [];

/** The address with these choices changed. An empty one is dropped. */
function addressWith(changes, section = address.section) {
  const kept = Object.entries({ ...address.choices, ...changes }).filter(([, value]) => value !== "");
  return `#${[section, String(new URLSearchParams(kept))].filter(Boolean).join("&")}`;
}

function showAddress(hash) {
  address = parseAddress(hash);
  followers.forEach((follower) => follower());
}

/** `how` is "replaceState" for a change that is too small for a step of Back. */
function goTo(hash, how = "pushState") {
  if (hash === addressWith({})) return;
  showAddress(hash);
  history[how](null, "", hash);
}

const choose = (changes, how) => goTo(addressWith(changes), how);

/** Calls `draw` with the choices of these keys, now and whenever one changes. */
function follow(keys, draw) {
  let drawn;
  const follower = () => {
    const values = keys.map((key) => address.choices[key] ?? "");
    if (drawn === JSON.stringify(values)) return;
    drawn = JSON.stringify(values);
    draw(...values);
  };
  followers.push(follower);
  follower();
}

function showSection() {
  const section = address.section && document.getElementById(address.section);
  if (!section) return;
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

// A link within the page takes the other choices along, also into a new tab.
for (const type of ["pointerdown", "focusin", "click"]) {
  document.addEventListener(type, (event) => {
    const link = event.target.closest?.("a[href^='#']");
    if (!link) return;
    const { section, choices } = parseAddress((link.dataset.own ??= link.hash));
    link.href = addressWith(choices, section);
    if (type !== "click" || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(link.hash);
    showSection();
  });
}

addEventListener("hashchange", () => showAddress(location.hash));
addEventListener("DOMContentLoaded", () => {
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") showSection();
});

// A history that was written after this report tells it how many folders up it lies.
follow(["history"], (depth) => {
  const link = document.querySelector("nav .history");
  if (link && /^[1-9]$/.test(depth)) {
    Object.assign(link, { href: `${"../".repeat(depth)}history.html`, hidden: false });
  }
});
