// A plot that can be read, zoomed and switched by pointer, touch and keys.

function legendButton({ label, style }, onclick) {
  const button = make("button", { type: "button", onclick });
  button.innerHTML = `<svg viewBox="-6 -6 12 12" aria-hidden="true"><path d="${MARKERS[style]}" fill="${COLOURS[style]}"/></svg>`;
  button.append(make("span", {}, label), " ", make("b"));
  return button;
}

/**
 * Charts of one `key` share their zoom and their hidden lines. The content that `show` takes has
 * `xs`, `lines`, and the axes `across` and `up`. It may draw `behind` the lines, `describe` a
 * place, name a point's `link`, and act on a `tap` or a `step` up or down.
 */
class Chart {
  surface = make("div", { className: "plot" });
  place = make("span", { className: "place" });
  link = make("a");
  legend = make("div", { className: "legend" });
  status = make("div", { className: "unseen", role: "status" });
  cursor = make("div", { className: "cursor", hidden: true });
  selection = make("div", { className: "selection", hidden: true });
  dot = make("a", { className: "dot", tabIndex: -1, ariaHidden: "true", draggable: false });
  at = null;

  constructor(element, key, content) {
    [this.zoomKey, this.hideKey] = [`zoom-${key}`, `hide-${key}`];
    const button = (text, ariaLabel, onclick) =>
      make("button", { type: "button", ariaLabel, onclick }, text);
    this.showAll = button("Show all", null, () => choose({ [this.zoomKey]: "" }));
    const tools = [
      make("span", {}, this.place, " ", this.link),
      button("+", "Zoom in", () => this.zoomBy(0.5)),
      button("−", "Zoom out", () => this.zoomBy(2)),
      this.showAll,
    ];
    element.append(this.surface, make("div", { className: "tools" }, ...tools), this.legend, this.status);
    element.chart = this;
    this.listen(element.closest("figure").querySelector("strong").textContent);
    this.show(content);
    follow([this.zoomKey, this.hideKey], () => this.draw());
    new ResizeObserver(() => this.plot.width === this.surface.clientWidth || this.draw()).observe(element);
    for (const media of ["(prefers-color-scheme: dark)", "print"]) {
      matchMedia(media).addEventListener("change", () => this.draw());
    }
  }

  listen(title) {
    const move = (by) => this.read(this.at === null ? this.range[0] : this.at + by);
    onKeys(this.surface, `${title}: arrows read, plus and minus zoom, 0 shows all`, {
      ArrowLeft: () => move(-1),
      ArrowRight: () => move(1),
      ArrowUp: () => this.content.step?.(1),
      ArrowDown: () => this.content.step?.(-1),
      Home: () => this.read(0),
      End: () => this.read(Infinity),
      Enter: () => this.link.hidden || this.link.click(),
      Escape: () => this.read(null),
      "+": () => this.zoomBy(0.5),
      "=": () => this.zoomBy(0.5),
      "-": () => this.zoomBy(2),
      0: () => this.showAll.click(),
    });
    const within = ({ clientX, clientY }) => {
      const box = this.plot.over.getBoundingClientRect();
      return [clamp(clientX - box.left, 0, box.width), clamp(clientY - box.top, 0, box.height)];
    };
    const atOf = (event) => this.range[0] + this.plot.posToIdx(within(event)[0]);
    const yOf = (event) => this.plot.posToVal(within(event)[1], "y");
    onPointer(this.surface, {
      point: (event) => this.read(atOf(event), yOf(event), event.pointerType === "mouse"),
      leave: () => this.read(null),
      tap: (event) => this.content.tap?.(yOf(event)),
      drag: (...ends) => {
        const [from, to] = ends.map((event) => within(event)[0]);
        this.selection.style = `left: ${Math.min(from, to)}px; width: ${Math.abs(to - from)}px`;
        this.selection.hidden = false;
      },
      drop: (...ends) => {
        this.selection.hidden = true;
        if (ends.length) this.zoomTo(...ends.map(atOf).sort((a, b) => a - b));
      },
    });
    this.surface.addEventListener("dblclick", () => this.showAll.click());
  }

  show(content) {
    this.content = content;
    const toggle = (at) => {
      const hidden = content.lines.map((_, other) => other).filter((other) => this.isHidden(other) !== (other === at));
      choose({ [this.hideKey]: hidden.join(".") });
    };
    this.legend.replaceChildren(...content.lines.map((line, at) => legendButton(line, () => toggle(at))));
    if (this.plot) this.draw();
  }

  isHidden(line) {
    return (address.choices[this.hideKey] ?? "").split(".").includes(String(line));
  }

  draw() {
    const { xs, lines } = this.content;
    const [from, to] = (address.choices[this.zoomKey] ?? "").split("-").map(Number);
    const zoom = [xs.findIndex((x) => x >= from), xs.findLastIndex((x) => x <= to)];
    const isZoomed = zoom[0] >= 0 && zoom[0] < zoom[1];
    this.range = isZoomed ? zoom : [0, xs.length - 1];
    this.showAll.ariaDisabled = String(!isZoomed);
    [...this.legend.children].forEach((button, at) => (button.ariaPressed = String(!this.isHidden(at))));
    const shown = lines.filter((_, at) => !this.isHidden(at));
    this.plot?.destroy();
    this.plot = drawPlot(this.surface, this.content, shown, this.range, () => this.read(this.at));
    this.plot.over.append(this.cursor, this.selection, this.dot);
  }

  zoomTo(first, last) {
    const { xs } = this.content;
    const count = clamp(last - first, 1, xs.length - 1);
    const from = clamp(first, 0, xs.length - 1 - count);
    choose({ [this.zoomKey]: count >= xs.length - 1 ? "" : `${xs[from]}-${xs[from + count]}` });
  }

  zoomBy(factor) {
    const [first, last] = this.range;
    const count = Math.ceil((last - first) * factor);
    const from = Math.round((this.at ?? (first + last) / 2) - count / 2);
    this.zoomTo(from, from + count);
  }

  /** Tells the figures at one of `xs`, or none for null. */
  read(wanted, y, byMouse = false) {
    const { xs, lines, across, up, describe, link } = this.content;
    const at = (this.at = wanted === null ? null : clamp(wanted, ...this.range));
    const texts = lines.map(({ ys }, line) =>
      at === null || ys[at] === null || this.isHidden(line) ? "" : up.text(ys[at]),
    );
    this.legend.querySelectorAll("b").forEach((value, line) => (value.textContent = texts[line]));
    this.place.textContent = at === null ? "" : (describe?.(at, y) ?? across.text(xs[at]));
    const told = lines.flatMap(({ label }, line) => (texts[line] ? `${label} ${texts[line]}` : []));
    this.status.textContent = [this.place.textContent, ...told].join("; ");
    this.cursor.hidden = at === null;
    this.link.hidden = at === null || !link;
    // Under a finger, the dot's link would leave no way to read the dot.
    this.dot.hidden = this.link.hidden || !byMouse || !texts[0];
    if (at === null) return;
    this.cursor.style.left = this.dot.style.left = `${this.plot.valToPos(xs[at], "x")}px`;
    if (!link) return;
    this.dot.href = Object.assign(this.link, link(at)).href;
    if (texts[0]) this.dot.style.top = `${this.plot.valToPos(lines[0].ys[at], "y")}px`;
  }
}
