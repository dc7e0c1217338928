// A history's table of series: its filter, and small plots that are drawn as they scroll into view,
// as there can be thousands.

const seriesRows = [...document.querySelectorAll("#series tbody tr")];

// The mean over the sizes, on one scale for all series so that a quiet one looks flat.
function drawSpark(cell) {
  const label = parseAddress(cell.parentElement.querySelector("a").hash).choices.series;
  const excesses = trendsByLabel.get(label).points.map(excessOf);
  const canvas = make("canvas", { width: 320, height: 40, ariaHidden: "true" });
  const ctx = canvas.getContext("2d");
  const dot = runs.length > 100 ? 2 : 5;
  ctx.fillStyle = COLOURS[0];
  runs.forEach((_, run) => {
    const known = excesses.map((excess) => excess[run]).filter((excess) => excess !== null);
    if (!known.length) return;
    const mean = known.reduce((sum, excess) => sum + excess) / known.length;
    const y = canvas.height * (0.65 - mean / FULL_COLOUR);
    const x = (run / Math.max(1, runs.length - 1)) * (canvas.width - dot);
    ctx.fillRect(x, clamp(y, 0, canvas.height - dot), dot, dot);
  });
  cell.append(canvas);
}

const sparks = new IntersectionObserver((entries) =>
  entries
    .filter((entry) => entry.isIntersecting)
    .forEach(({ target }) => {
      sparks.unobserve(target);
      drawSpark(target);
    }),
);
document.querySelector("#series th:nth-child(2)")?.after(make("th", {}, "trend"));
seriesRows.forEach((row) => sparks.observe(Object.assign(row.insertCell(2), { className: "spark" })));

const filter = document.querySelector("#series input");
filter.oninput = () => choose({ filter: filter.value }, "replaceState");
follow(["filter"], (text) => {
  if (filter.value !== text) filter.value = text;
  const words = text.toLowerCase().split(/\s+/);
  for (const row of seriesRows) {
    const label = row.cells[0].textContent.toLowerCase();
    row.hidden = !words.every((word) => label.includes(word));
  }
  const count = seriesRows.filter((row) => !row.hidden).length;
  document.querySelector("#series [role=status]").textContent = !text.trim()
    ? ""
    : count
      ? `${count} of ${seriesRows.length} series`
      : "No series has all of these words.";
});
