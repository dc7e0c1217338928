// A heading's button sorts its table: figures by value, and those that are missing last.

const textOrder = new Intl.Collator("en", { numeric: true });

function compareCells(a, b, direction) {
  if (a.dataset.value === undefined) {
    return direction * textOrder.compare(a.textContent, b.textContent);
  }
  const [x, y] = [Number(a.dataset.value), Number(b.dataset.value)];
  return Number.isNaN(x) - Number.isNaN(y) || direction * (x - y) || 0;
}

/** The address holds the column's number, which is negative for a descending order. */
function setUpTable(table, number) {
  const key = `sort-${number + 1}`;
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, at) =>
    heading.addEventListener("click", () =>
      choose({ [key]: heading.ariaSort === "ascending" ? -at - 1 : at + 1 }),
    ),
  );
  follow([key], (order) => {
    const chosen = headings[Math.abs(order) - 1];
    if (!chosen && !headings.some((heading) => heading.ariaSort)) return;
    const sort = order > 0 ? "ascending" : "descending";
    headings.forEach((heading) => (heading.ariaSort = heading === chosen ? sort : null));
    const cell = (row) => row.cells[chosen.cellIndex];
    body.append(...(chosen ? rows.toSorted((a, b) => compareCells(cell(a), cell(b), Math.sign(order))) : rows));
  });
  // The columns that stay in view must know how wide those before them are.
  const names = headings.filter((heading) => heading.classList.contains("name"));
  new ResizeObserver(() => {
    const widths = names.map((heading) => heading.getBoundingClientRect().width);
    table.style = `--first: ${widths[0]}px; --names: ${widths[0] + (widths[1] ?? 0)}px`;
  }).observe(table);
}

// A phone shows no scroll bar, so a frame must say that it hides something.
for (const frame of document.querySelectorAll(".scroll")) {
  const hint = make("p", { className: "quiet hint sideways", hidden: true }, "Scroll sideways for more.");
  frame.before(hint);
  new ResizeObserver(() => (hint.hidden = frame.scrollWidth <= frame.clientWidth + 1)).observe(frame);
}

document.querySelectorAll(".scroll:not(.times) table").forEach(setUpTable);
