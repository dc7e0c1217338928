// Tells the figures of a link, or the slowest of a rank or a host, chosen by pointer, keys or name.
// A value is read back from its colour on the scale.

async function pixelsOf(element) {
  const image = new Image();
  image.src = element.getAttribute("href");
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
}

/** `rows` and `columns` are each a first and a last place. */
async function readMap(figure) {
  const { title, ends, hosts, texts } = JSON.parse(figure.dataset.heatMap);
  const cells = figure.querySelector(".cells");
  const [colours, scale] = await Promise.all([cells, figure.querySelector(".scale")].map(pixelsOf));
  const levels = new Map([...scale].map((colour, level) => [colour, level]));
  const slowest = (rows, columns) => {
    let found = { level: -1, row: rows[0], column: columns[0] };
    for (let row = rows[0]; row <= rows[1]; row++) {
      for (let column = columns[0]; column <= columns[1]; column++) {
        const level = levels.get(colours[row * ends.length + column]);
        if (level > found.level) found = { level, row, column };
      }
    }
    const { level, row, column } = found;
    const value = level < 0 ? "not measured" : `about ${texts[level]}`;
    return { row, column, text: row === column ? "no link" : `${ends[row]} to ${ends[column]}: ${value}` };
  };
  return { figure, cells, title, ends, hosts, slowest };
}

/** Frames a cell, and sets its text beside it. */
function pointOut({ figure, cells, ends }, cell) {
  const [frame, tip] = [".frame", ".tip"].map((selector) => figure.querySelector(selector));
  frame.hidden = tip.hidden = !cell;
  if (!cell) return;
  const [box, outer] = [cells, figure].map((element) => element.getBoundingClientRect());
  const side = box.width / ends.length;
  const left = box.left - outer.left - figure.clientLeft + cell.column * side;
  const top = box.top - outer.top - figure.clientTop + cell.row * side;
  frame.style = `left: ${left}px; top: ${top}px; width: ${side}px; height: ${side}px`;
  tip.textContent = cell.text;
  // Above the cell, where no finger hides it, unless the window ends there.
  const above = top - tip.offsetHeight - 8;
  tip.style.top = `${outer.top + above < 0 ? top + side + 8 : above}px`;
  tip.style.left = `${clamp(left - tip.offsetWidth / 2, 0, outer.width - tip.offsetWidth)}px`;
}

function endOptions({ ends, hosts }) {
  const ofHosts = [...new Set(hosts)]
    .map((host) => [host, `${hosts.indexOf(host)}-${hosts.lastIndexOf(host)}`])
    .filter(([host]) => hosts.indexOf(host) < hosts.lastIndexOf(host));
  return [["any", ""], ...ofHosts, ...ends.map((name, place) => [name, String(place)])];
}

async function setUpLinks(section, number) {
  const maps = await Promise.all([...section.querySelectorAll(".heat-map")].map(readMap));
  const last = maps[0].ends.length - 1;
  const keys = [`from-${number + 1}`, `to-${number + 1}`];
  const selects = [...section.querySelectorAll("select")];
  const options = endOptions(maps[0]);
  const places = ({ value }) => (value ? `${value}-${value}`.split("-", 2).map(Number) : [0, last]);
  const chosen = (map) => (selects.some(({ value }) => value) ? map.slowest(...selects.map(places)) : null);
  const pick = (ends, how) => choose({ [keys[0]]: ends[0], [keys[1]]: ends[1] }, how);
  selects.forEach((select) => (select.onchange = () => pick(selects.map(({ value }) => value))));
  follow(keys, (...values) => {
    selects.forEach((select, at) =>
      offer(select, options, options.some(([, value]) => value === values[at]) ? values[at] : ""),
    );
    const lead = selects.every(({ value }) => /^\d+$/.test(value)) ? "" : ", the slowest";
    section.querySelector("[role=status]").replaceChildren(
      ...maps.filter(chosen).map((map) => make("div", {}, `${map.title}${lead}: ${chosen(map).text}`)),
    );
    maps.forEach((map) => pointOut(map, chosen(map)));
  });
  for (const map of maps) {
    const under = ({ clientX, clientY }) => {
      const box = map.cells.getBoundingClientRect();
      const shares = [(clientY - box.top) / box.height, (clientX - box.left) / box.width];
      const ends = shares.map((share) => Math.floor(share * (last + 1)));
      return ends.every((end) => end >= 0 && end <= last) ? ends : null;
    };
    const restore = () => pointOut(map, chosen(map));
    onPointer(map.figure, {
      point: (event) =>
        under(event) ? pointOut(map, map.slowest(...under(event).map((end) => [end, end]))) : restore(),
      leave: restore,
      tap: (event) => under(event) && pick(under(event)),
    });
    const move = (down, right) => {
      const { row, column } = chosen(map) ?? { row: 0, column: 0 };
      pick([clamp(row + down, 0, last), clamp(column + right, 0, last)], "replaceState");
    };
    onKeys(map.figure.querySelector(".square"), `${map.title} of each link: arrows choose a link`, {
      ArrowUp: () => move(-1, 0),
      ArrowDown: () => move(1, 0),
      ArrowLeft: () => move(0, -1),
      ArrowRight: () => move(0, 1),
      Escape: () => pick(["", ""]),
    });
    new ResizeObserver(restore).observe(map.figure);
  }
}

document.querySelectorAll(".links").forEach(setUpLinks);
