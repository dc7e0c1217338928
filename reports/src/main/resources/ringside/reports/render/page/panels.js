// Time, bus bandwidth and any ratio by size, with a line for each series of a panel.

const STEPS_PER_PIECE = 32;

function placesOnPiece({ from, to, alpha, beta }) {
  return Array.from({ length: STEPS_PER_PIECE + 1 }, (_, step) => {
    const bytes = from * (to / from) ** (step / STEPS_PER_PIECE);
    return [bytes, Math.max(1, alpha + beta * bytes)];
  });
}

function drawFits(plot, lines) {
  for (const { pieces, style } of lines) {
    pieces.forEach((piece) => strokeDashed(plot, pathThrough(plot, placesOnPiece(piece)), COLOURS[style]));
  }
}

function drawPanel(panel, number) {
  const { unit, lines } = JSON.parse(panel.dataset.panel);
  const xs = [...new Set(lines.flatMap((line) => line.points.map((point) => point.bytes)))];
  xs.sort((a, b) => a - b);
  const column = (points, figure, least = 0) => {
    const bySize = new Map(points.map((point) => [point.bytes, Math.max(least, point[figure])]));
    return xs.map((bytes) => bySize.get(bytes) ?? null);
  };
  const add = (selector, up, figures, behind) => {
    const element = panel.querySelector(selector);
    const drawn = lines.map((line) => ({ ...line, ...figures(line) }));
    if (element) new Chart(element, number + 1, { xs, across: SIZE_AXIS, up, lines: drawn, behind });
  };
  add(
    ".time",
    logAxis(timeText, (least, most) => [least / 1.3, most * 1.3]),
    ({ points, pieces }) => ({
      ys: column(points, "median", 1),
      lows: column(points, "min", 1),
      highs: column(points, "p99", 1),
      width: pieces.length ? 0.5 : 2,
    }),
    drawFits,
  );
  add(
    ".busbw",
    { ...axisFromZero((rate) => `${figureText(rate)} ${unit}`), markText: figureText },
    ({ points }) => ({ ys: column(points, "busbw") }),
  );
  const aroundOne = (least, most) => [Math.min(1, least) / 1.15, Math.max(1, most) * 1.15];
  add(
    ".ratio",
    { ...logAxis((ratio) => `${figureText(ratio)}×`, aroundOne), cutsBands: true },
    ({ ratios }) => ({
      ys: column(ratios, "value"),
      lows: column(ratios, "low", 1e-9),
      highs: column(ratios, "high"),
    }),
  );
}

document.querySelectorAll(".panel").forEach(drawPanel);
