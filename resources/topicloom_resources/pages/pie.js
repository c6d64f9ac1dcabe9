// The window's pie chart, for a browser. A test holds the two to the same results.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 122 ? "#10141d" : "#ffffff";
}

function divided(total, given) {
  const weights = sum(given) ? given : given.map(() => 1);
  const exact = weights.map((weight) => (total * weight) / sum(weights));
  const whole = exact.map(Math.floor);
  const order = [...whole.keys()].sort((a, b) => whole[a] - exact[a] - (whole[b] - exact[b]));
  for (const at of order.slice(0, total - sum(whole))) whole[at] += 1;
  return whole;
}

function withSize(shares, slice, size) {
  const values = [...shares.values];
  const free = [...values.keys()].filter((at) => at !== slice && !shares.locked.includes(at));
  if (shares.locked.includes(slice) || !free.length) return shares;
  const sizes = (group) => group.map((at) => values[at]);
  const room = values[slice] + sum(sizes(free));
  values[slice] = Math.min(Math.max(size, 0), room);
  const held = free.filter((at) => shares.chosen.includes(at));
  const loose = free.filter((at) => !held.includes(at));
  const left = room - values[slice];
  const kept = loose.length ? Math.min(left, sum(sizes(held))) : left;
  for (const [group, total] of [[held, kept], [loose, left - kept]]) {
    divided(total, sizes(group)).forEach((value, n) => (values[group[n]] = value));
  }
  return { ...shares, values, chosen: [...shares.chosen, slice] };
}

class Pie {
  constructor(choices, given, changed) {
    Object.assign(this, { choices, changed });
    this.svg = shape("svg", { viewBox: "-1.1 -1.1 2.2 2.2", role: "img", "aria-label": "Pie chart" });
    this.rows = choices.map((choice, at) => this.row(choice, at));
    this.node = element("div", { className: "card pie" }, this.svg, element("div", {}, ...this.rows));
    this.svg.onpointerdown = (event) => this.press(event);
    this.svg.onpointermove = (event) => this.move(event);
    this.svg.onpointerup = this.svg.onpointercancel = () => (this.grabbed = null);
    this.svg.onwheel = (event) => {
      event.preventDefault();
      this.underWheel ??= this.sliceAt(event);
      this.nudge(this.underWheel, event.deltaY < 0 ? 5 : -5);
    };
    this.start(given);
  }

  start(given) {
    this.shares = { values: divided(100, given ?? this.choices.map(() => 1)), locked: [], chosen: [] };
    this.touched = Boolean(given);
    this.select(0);
  }

  row([name, hint, colour], at) {
    const mark = element("span", { className: "mark" }, batch.letters[at] ?? at + 1);
    Object.assign(mark.style, { background: colour, color: inkOn(colour) });
    const slider = element("input", { type: "range", tabIndex: -1, ariaLabel: name });
    slider.oninput = () => this.resize(at, slider.valueAsNumber);
    slider.onchange = () => slider.blur();
    const names = element("span", { className: "name", dir: "auto" }, name, element("small", {}, hint));
    names.onclick = () => this.select(at);
    const lock = element("button", { tabIndex: -1, onclick: () => this.turnLock(at) });
    return element("div", { className: "slice" }, mark, names, slider, element("b", {}), lock);
  }

  get free() {
    return [...this.choices.keys()].filter((at) => !this.shares.locked.includes(at));
  }

  select(slice) {
    this.selected = slice;
    this.take(this.shares);
  }

  take(shares) {
    this.touched ||= String(shares.values) !== String(this.shares.values);
    Object.assign(this, { shares, typed: "" });
    this.draw();
    this.changed(this);
  }

  resize(slice, size) {
    this.selected = slice;
    this.take(withSize(this.shares, slice, size));
  }

  nudge(slice, step) {
    this.resize(slice, this.shares.values[slice] + step);
  }

  turnLock(slice) {
    const others = this.shares.locked.filter((at) => at !== slice);
    this.take({ ...this.shares, locked: this.free.includes(slice) ? [...others, slice] : others });
  }

  claim(slice) {
    if (this.claimed?.after === this.shares) this.shares = this.claimed.before;
    const before = this.shares;
    const taken = before.values.filter((_, at) => [...before.locked, ...before.chosen].includes(at));
    this.resize(slice, before.chosen.includes(slice) ? before.values[slice] : 100 - sum(taken));
    this.claimed = { before, after: this.shares };
  }

  type(given) {
    if (given.includes(".")) return;
    if (!this.typed) this.beforeTyping = this.shares;
    const digits = Number(given) <= 100 && given.length <= 3 ? given : given.at(-1);
    this.take(digits ? withSize(this.beforeTyping, this.selected, Number(digits)) : this.beforeTyping);
    this.typed = digits;
  }

  even() {
    const values = [...this.shares.values];
    const parts = divided(sum(this.free.map((at) => values[at])), this.free.map(() => 1));
    this.free.forEach((at, n) => (values[at] = parts[n]));
    this.touched = true;
    this.take({ ...this.shares, values, chosen: [] });
  }

  // Whether the key meant something.
  key({ key, shiftKey }) {
    const count = this.choices.length;
    const letter = key.length === 1 ? batch.letters.slice(0, count).indexOf(key.toUpperCase()) : -1;
    const step = shiftKey ? 1 : 5;
    const point = () => (this.typed += this.typed && ".");
    const action = {
      ArrowUp: () => this.select((this.selected + count - 1) % count),
      ArrowDown: () => this.select((this.selected + 1) % count),
      ArrowLeft: () => this.nudge(this.selected, -step),
      ArrowRight: () => this.nudge(this.selected, step),
      Backspace: () => this.type(this.typed.slice(0, -1)),
      Escape: () => this.start(),
      " ": () => this.turnLock(this.selected),
      "=": () => this.even(),
      ".": point,
      ",": point,
    }[key];
    if (action) action();
    else if (letter >= 0) this.claim(letter);
    else if (/^\d$/.test(key)) this.type(this.typed + key);
    else return false;
    return true;
  }

  turnAt(event) {
    const box = this.svg.getBoundingClientRect();
    const [x, y] = [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2];
    return (Math.atan2(x, -y) / (2 * Math.PI) + 1) % 1;
  }

  endOf(slice) {
    return sum(this.shares.values.slice(0, slice + 1)) / 100;
  }

  sliceAt(event) {
    return this.choices.findIndex((_, at) => this.turnAt(event) < this.endOf(at));
  }

  get boundaries() {
    const live = this.free.filter((at) => this.shares.values[at] || at === this.selected);
    if (live.length < 2) live.push(...this.free.filter((at) => !live.includes(at)).slice(0, 1));
    live.sort((a, b) => a - b);
    return live.length < 2 ? [] : live.map((at, n) => [at, live[(n + 1) % live.length]]);
  }

  press(event) {
    const turn = this.turnAt(event);
    const gap = ([before]) => Math.abs(((turn - this.endOf(before) + 1.5) % 1) - 0.5);
    const [nearest] = this.boundaries.sort((a, b) => gap(a) - gap(b));
    if (!nearest || gap(nearest) > 0.02) return this.select(this.sliceAt(event));
    this.grabbed = { ends: nearest, shares: this.shares, last: turn, travel: 0 };
    this.svg.setPointerCapture(event.pointerId);
  }

  move(event) {
    this.underWheel = null;
    if (!this.grabbed) return;
    const { ends: [before, after], shares, last } = this.grabbed;
    const values = [...shares.values];
    this.grabbed.last = this.turnAt(event);
    this.grabbed.travel += ((this.grabbed.last - last + 1.5) % 1) - 0.5;
    const wanted = Math.round(100 * this.grabbed.travel);
    const amount = Math.min(Math.max(wanted, -values[before]), values[after]);
    values[before] += amount;
    values[after] -= amount;
    this.take({ ...shares, values });
  }

  draw() {
    const at = (turn, reach = 1) => [Math.sin, (a) => -Math.cos(a)].map((f) => reach * f(2 * Math.PI * turn));
    const parts = this.shares.values.flatMap((size, n) => {
      const [end, colour, row] = [this.endOf(n), this.choices[n][2], this.rows[n]];
      const isLocked = this.shares.locked.includes(n);
      const [mark, , slider, figure, lock] = row.children;
      row.classList.toggle("chosen", n === this.selected);
      Object.assign(slider, { value: size, disabled: isLocked });
      figure.textContent = `${size}%`;
      lock.textContent = isLocked ? "Locked" : "Lock";
      if (!size) return [];
      const [start, middle] = [end - size / 100, end - size / 200];
      const arc = `${at(start)} A1 1 0 0 1 ${at(middle)} A1 1 0 0 1 ${at(end)}`;
      const [x, y] = at(middle, size < 100 ? 0.66 : 0);
      const style = { x, y, fill: inkOn(colour), "font-size": 0.11, "font-weight": 700, "text-anchor": "middle", dy: 0.04 };
      return [
        shape("path", { d: size < 100 ? `M0 0 L${arc}Z` : `M${arc}`, fill: colour, stroke: "var(--card)", "stroke-width": 0.012 }),
        shape("text", style, size < 4 ? "" : mark.textContent + (size < 12 ? "" : ` ${size}%`)),
      ];
    });
    const handles = this.boundaries.map(([before]) => {
      const [cx, cy] = at(this.endOf(before));
      return shape("circle", { cx, cy, r: 0.05, class: "handle" });
    });
    this.svg.replaceChildren(...parts, ...handles);
  }
}
