// Draws lines on axes with uPlot. A line has `ys` for the chart's `xs`, null where it has no point,
// the number of its `style`, and perhaps a band from `lows` to `highs`.

function pathThrough(plot, places) {
  const path = new Path2D();
  for (const [x, y] of places) path.lineTo(plot.valToPos(x, "x", true), plot.valToPos(y, "y", true));
  return path;
}

const placesOf = (xs, ys) => xs.map((x, at) => [x, ys[at]]).filter(([, y]) => y !== null);

function strokeDashed(plot, path, colour, dashes = [5, 3]) {
  const { ctx } = plot;
  ctx.strokeStyle = colour;
  ctx.lineWidth = 1.75 * uPlot.pxRatio;
  ctx.setLineDash(dashes.map((dash) => dash * uPlot.pxRatio));
  ctx.stroke(path);
}

function drawBehind(plot, { xs, behind }, lines) {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.clip(new Path2D(`M${bbox.left},${bbox.top}h${bbox.width}v${bbox.height}H${bbox.left}z`));
  ctx.globalAlpha = 0.3 / (lines.length + 1);
  for (const { lows, highs, style } of lines.filter((line) => line.lows)) {
    ctx.fillStyle = COLOURS[style];
    ctx.fill(pathThrough(plot, [...placesOf(xs, lows), ...placesOf(xs, highs).reverse()]));
  }
  ctx.globalAlpha = 1;
  behind?.(plot, lines);
  ctx.restore();
}

function drawMarkers(plot, lines) {
  const { ctx, data } = plot;
  const scale = uPlot.pxRatio * clamp(plot.width / data[0].length / 10, 0.5, 1);
  ctx.save();
  lines.forEach(({ style }, at) => {
    const marker = new Path2D(MARKERS[style]);
    ctx.fillStyle = COLOURS[style];
    for (const [x, y] of placesOf(data[0], data[at + 1])) {
      const place = [plot.valToPos(x, "x", true), plot.valToPos(y, "y", true)];
      ctx.setTransform(scale, 0, 0, scale, ...place);
      ctx.fill(marker);
    }
  });
  ctx.restore();
}

/** Of the points from `first` to `last` alone, so that both axes fit what is shown. */
function drawPlot(surface, content, lines, [first, last], whenDrawn) {
  const { xs, across, up } = content;
  const part = (values) => values.slice(first, last + 1);
  const values = lines
    .flatMap((line) => (line.lows && !up.cutsBands ? [line.lows, line.highs] : [line.ys]))
    .flatMap(part)
    .filter((value) => value !== null);
  const extent = values.length ? [Math.min(...values), Math.max(...values)] : [1, 1];
  const scale = (axis, ends) => ({ time: false, distr: axis.log ? 3 : 1, range: axis.range(...ends) });
  const series = lines.map(({ style, width = 2 }) => ({
    stroke: COLOURS[style],
    width,
    spanGaps: true,
    points: { show: false },
  }));
  const options = {
    width: surface.clientWidth,
    height: surface.clientHeight,
    padding: [12, 26, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: scale(across, [xs[first], xs[last]]), y: scale(up, extent) },
    axes: [plotAxis(across, 32), plotAxis(up, 66)],
    // uPlot gives an axis no range without a series on it.
    series: [{}, ...series, {}],
    hooks: {
      drawAxes: [(plot) => drawBehind(plot, content, lines)],
      draw: [(plot) => drawMarkers(plot, lines), whenDrawn],
    },
  };
  const columns = [xs, ...lines.map((line) => line.ys), xs.map(() => null)];
  return new uPlot(options, columns.map(part), surface);
}
