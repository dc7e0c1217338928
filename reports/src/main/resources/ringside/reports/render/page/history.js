// One series at a time: its time by run, and a map of all its sizes.

const view = document.querySelector("#trend");
const { logUnits, runs, trends } = JSON.parse(view.dataset.history);
const trendsByLabel = new Map(trends.map((trend) => [trend.label, trend]));
const numbers = runs.map((_, at) => at + 1);
const FIRST_RUNS = 4;
const FULL_COLOUR = Math.log(1.5);

const RUN_AXIS = {
  text: String,
  range: (first, last) => [first - 0.5, last + 0.5],
  options: { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000] },
};

const logsOf = (point) => point.logs.split(",").map((text) => (text ? text / logUnits : null));
const timesOf = (point) => logsOf(point).map((log) => (log === null ? null : Math.exp(log)));
const runText = (at) => [`run ${at + 1}`, runs[at].label, runs[at].date].filter(Boolean).join(", ");
const changeText = (excess) => `${excess < 0 ? "" : "+"}${Math.round(100 * Math.expm1(excess))}%`;

// A report that is older than this page has no link back to it, unless it is told the way.
const withWayBack = (link) => `${link}#history=${link.split("/").length - 1}`;
const linkToRun = (at) => ({ href: withWayBack(runs[at].link), textContent: `Open run ${at + 1}` });

// The second fastest of the first runs, so that a slow launch among them is not the yardstick.
function excessOf(point) {
  const logs = logsOf(point);
  const first = logs.filter((log) => log !== null).slice(0, FIRST_RUNS);
  const level = first.sort((a, b) => a - b)[first.length > 2 ? 1 : 0];
  return logs.map((log) => (log === null ? null : log - level));
}

function drawSteps(plot, steps) {
  const { ctx, bbox } = plot;
  ctx.font = `${12 * uPlot.pxRatio}px system-ui, sans-serif`;
  ctx.textAlign = "right";
  for (const { run, slower, proven } of steps) {
    const x = plot.valToPos(run - 0.5, "x", true);
    ctx.fillStyle = pageColour(slower ? "--fault" : "--result");
    strokeDashed(plot, new Path2D(`M${x},${bbox.top}v${bbox.height}`), ctx.fillStyle, proven ? [] : [5, 3]);
    // In the corner that the runs before the step leave free.
    ctx.textBaseline = slower ? "top" : "bottom";
    ctx.fillText(slower ? "slower " : "faster ", x, bbox.top + (slower ? 4 : bbox.height - 4));
  }
}

function timesByRun(trend, point) {
  const steps = trend.steps.filter((step) => step.sizes.includes(point.bytes));
  return {
    xs: numbers,
    across: RUN_AXIS,
    up: axisFromZero(timeText),
    lines: [{ label: `time at ${sizeText(point.bytes)}`, style: 0, width: 0.5, ys: timesOf(point) }],
    behind: (plot) => drawSteps(plot, steps),
    describe: runText,
    link: linkToRun,
  };
}

// A faster cell is a thin bar and a slower one is full, so that they differ in more than colour.
function drawCells(plot, excesses, chosen) {
  const { ctx, bbox } = plot;
  const x = (run) => Math.round(plot.valToPos(run + 0.5, "x", true));
  const y = (row) => Math.round(plot.valToPos(row, "y", true));
  const [slower, faster, absent] = ["--fault", "--result", "--line"].map(pageColour);
  excesses.forEach((byRun, row) =>
    byRun.forEach((excess, run) => {
      const half = excess < 0 ? 0.2 : 0.5;
      ctx.fillStyle = excess === null ? absent : excess > 0 ? slower : faster;
      ctx.globalAlpha = excess === null ? 1 : Math.min(1, Math.abs(excess) / FULL_COLOUR);
      ctx.fillRect(x(run), y(row + half), x(run + 1) - x(run), y(row - half) - y(row + half));
    }),
  );
  [ctx.globalAlpha, ctx.lineWidth, ctx.strokeStyle] = [1, uPlot.pxRatio, pageColour("--text")];
  ctx.strokeRect(bbox.left, y(chosen + 0.5), bbox.width, y(chosen - 0.5) - y(chosen + 0.5));
}

function sizesByRun({ points }, point) {
  const excesses = points.map(excessOf);
  const chosen = points.indexOf(point);
  const rowAt = (y) => clamp(Math.round(y), 0, points.length - 1);
  const marks = [...points.keys()].filter((row) => row % Math.ceil(points.length / 10) === 0);
  return {
    xs: numbers,
    across: { ...RUN_AXIS, options: { ...RUN_AXIS.options, grid: { show: false } } },
    up: {
      text: (row) => sizeText(points[row].bytes),
      range: () => [-0.5, points.length - 0.5],
      options: { splits: () => marks, grid: { show: false } },
    },
    lines: [],
    behind: (plot) => drawCells(plot, excesses, chosen),
    describe: (at, y = chosen) => {
      const excess = excesses[rowAt(y)][at];
      const change = excess === null ? "not measured" : changeText(excess);
      return `run ${at + 1} at ${sizeText(points[rowAt(y)].bytes)}: ${change}`;
    },
    link: linkToRun,
    tap: (y) => choose({ size: points[rowAt(y)].bytes }),
    step: (by) => choose({ size: points[rowAt(chosen + by)].bytes }),
  };
}

function listTimes(point) {
  const excesses = excessOf(point);
  const rows = timesOf(point).map((nanos, at) => {
    const figures = nanos === null ? ["-", "-"] : [timeText(nanos), changeText(excesses[at])];
    const link = make("a", { ...linkToRun(at), textContent: runText(at) });
    return make("tr", {}, ...[link, ...figures].map((content) => make("td", {}, content)));
  });
  view.querySelector("tbody").replaceChildren(...rows.reverse());
}

function setUpTrend(firstLink) {
  const opening = parseAddress(firstLink.hash).choices;
  const [seriesChoice, sizeChoice] = view.querySelectorAll("select");
  seriesChoice.onchange = () => choose({ series: seriesChoice.value });
  sizeChoice.onchange = () => choose({ size: sizeChoice.value });
  const charts = [];
  follow(["series", "size"], (label, bytes) => {
    const trend = trendsByLabel.get(label) ?? trendsByLabel.get(opening.series) ?? trends[0];
    const point = nearestSize(trend.points, Number(bytes || (opening.size ?? trend.points.at(-1).bytes)));
    offer(seriesChoice, trends.map((one) => [one.label, one.label]), trend.label);
    offer(sizeChoice, trend.points.map((one) => [sizeText(one.bytes), one.bytes]), point.bytes);
    view.querySelector(".label").textContent = trend.label;
    view.querySelectorAll(".chart").forEach((element, at) => {
      const content = [timesByRun, sizesByRun][at](trend, point);
      if (charts[at]) charts[at].show(content);
      else charts[at] = new Chart(element, "runs", content);
    });
    listTimes(point);
  });
}

for (const link of document.querySelectorAll("a[href$='/report.html']")) {
  link.href = withWayBack(link.getAttribute("href"));
}
const firstLink = document.querySelector("a[href^='#trend&']");
if (firstLink) setUpTrend(firstLink);
else view.hidden = true;
