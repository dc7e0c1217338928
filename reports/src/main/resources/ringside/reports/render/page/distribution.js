// The percentiles of one chosen point, with a line for each launch.

const PERCENT_AXIS = {
  text: (percent) => (percent === 0 ? "min" : `p${percent}`),
  range: (least, most) => [least, most],
  options: { space: 44, incrs: [1, 2, 5, 10, 25, 50] },
};

function percentiles(point, percents) {
  // One stray maximum would flatten all the rest, so it stands in the caption alone.
  const toP99 = (values) => values.slice(0, -1);
  return {
    xs: toP99(percents),
    across: PERCENT_AXIS,
    up: { text: timeText, range: (least, most) => [least * 0.95, most * 1.05] },
    lines: point.launches.map(({ number, nanos }, style) => ({
      label: `launch ${number}`,
      style,
      ys: toP99(nanos),
    })),
  };
}

function setUpDistribution(section, number) {
  const { curves, percents } = JSON.parse(section.dataset.distribution);
  const [curveKey, sizeKey] = [`series-${number + 1}`, `size-${number + 1}`];
  const [curveChoice, sizeChoice] = section.querySelectorAll("select");
  curveChoice.onchange = () => choose({ [curveKey]: curveChoice.value });
  sizeChoice.onchange = () => choose({ [sizeKey]: sizeChoice.value });
  let chart;
  follow([curveKey, sizeKey], (label, bytes) => {
    const curve = curves.find((one) => one.label === label) ?? curves[0];
    const point = nearestSize(curve.points, Number(bytes));
    offer(curveChoice, curves.map((one) => [one.label, one.label]), curve.label);
    offer(sizeChoice, curve.points.map((one) => [sizeText(one.bytes), one.bytes]), point.bytes);
    section.querySelector(".summary").textContent = point.summary;
    const content = percentiles(point, percents);
    if (chart) chart.show(content);
    else chart = new Chart(section.querySelector(".chart"), `point-${number + 1}`, content);
  });
}

document.querySelectorAll(".distribution").forEach(setUpDistribution);
