// Figures for people, and the axes that charts share.

function figureText(value, digits = 3) {
  return String(Number(value.toPrecision(digits)));
}

function scaledText(value, base, units, digits) {
  let unit = 0;
  while (value >= base && unit < units.length - 1) {
    value /= base;
    unit++;
  }
  return `${figureText(value, digits)} ${units[unit]}`;
}

const timeText = (nanos) => scaledText(nanos, 1000, ["ns", "µs", "ms", "s"], 3);
const sizeText = (bytes) => scaledText(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"], 4);
const pageColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

function sizeMarks(plot, _, least, most) {
  const [first, last] = [Math.ceil(Math.log2(least)), Math.floor(Math.log2(most))];
  if (last - first < 1) return [least, most].map(Math.round);
  const step = Math.ceil((last - first) / Math.max(1, Math.floor((plot.width - 90) / 64)));
  const marks = [];
  for (let power = last; power >= first; power -= step) marks.unshift(2 ** power);
  return marks;
}

function logMarks(_, __, least, most) {
  const ratio = most / least;
  const steps = [
    [300, [1]],
    [30, [1, 3]],
    [5, [1, 2, 5]],
    [2, [1, 1.5, 2, 3, 5, 7]],
    [0, [1, 1.1, 1.2, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6, 7, 8, 9]],
  ];
  const [, factors] = steps.find(([over]) => ratio > over);
  const marks = [];
  for (let power = Math.floor(Math.log10(least)); 10 ** power <= most; power++) {
    marks.push(...factors.map((factor) => factor * 10 ** power));
  }
  return marks.filter((mark) => mark >= least && mark <= most);
}

// An axis has its values' `text`, its `range` around the data, and any of uPlot's `options`.
const SIZE_AXIS = {
  log: true,
  text: sizeText,
  range: (least, most) => (least < most ? [least, most] : [least / 2, most * 2]),
  options: { splits: sizeMarks },
};

const logAxis = (text, range) => ({ log: true, text, range, options: { splits: logMarks } });
const axisFromZero = (text) => ({ text, range: (_, most) => [0, most > 0 ? most * 1.08 : 1] });

function plotAxis({ text, markText = text, options }, size) {
  return {
    size,
    gap: 8,
    stroke: pageColour("--quiet"),
    grid: { stroke: pageColour("--line"), width: 1 },
    ticks: { show: false },
    font: "12px system-ui, sans-serif",
    filter: (_, marks) => marks,
    values: (_, marks) => marks.map((mark) => markText(mark)),
    ...options,
  };
}
