// Working through the tasks. Answers stay in this browser until they are saved to a file.

const [main, footer, hint] = ["main", "footer", "#hint"].map((q) => document.querySelector(q));
const storageKey = `topicloom ${batch.person} ${batch.tasks.map((task) => task.token)}`;
const pieKeys =
  "A letter gives its slice all that is left, and digits then set the percentage. " +
  "Arrows choose and nudge, Space locks, = evens out, Esc starts again.";
// In coding, letters spell a code.
const [skipKey, undoKey] = batch.kind === "codes" ? ["→", "←"] : ["K", "U"];
let answers = []; // One for each task so far, and null for a skip.
let [keys, pie, typing, since, unsaved] = [{}, null, null, 0, false];

function stored(action) {
  try {
    action();
  } catch {
    document.querySelector("#problem").hidden = false;
  }
}

function recall() {
  stored(() => (answers = JSON.parse(localStorage.getItem(storageKey)) ?? []));
}

function keep(undone) {
  unsaved = true;
  stored(() => localStorage.setItem(storageKey, JSON.stringify(answers)));
  show(undone);
}

function answer(said) {
  const seconds = Math.round((performance.now() - since) / 10) / 100;
  answers.push(said && { ...said, seconds, time: new Date().toISOString().replace(/\.\d+/, "") });
  keep();
}

function button(parent, key, action, content, className = "") {
  keys[key.toLowerCase()] = action;
  const made = element("button", { onclick: action, className }, ...content);
  parent.append(made);
  return made;
}

function tool(title, key, action, className) {
  return button(footer, key, action, [`${title} (${key})`], className);
}

function askPair() {
  tool("Same topic", "S", () => answer({ same_votes: batch.votes }), "primary");
  tool("Different", "D", () => answer({ same_votes: 0 }), "primary");
  hint.append(`Partly? From 0 for different to ${batch.votes} for the same: `);
  for (let n = 0; n <= batch.votes; n++) button(hint, String(n), () => answer({ same_votes: n }), [n]);
}

function askChoice(task) {
  const list = main.appendChild(element("div", { className: "options" }));
  task.choices.forEach(([name], at) => {
    const content = [element("span", { className: "mark" }, at + 1), element("span", { dir: "auto" }, name)];
    button(list, String(at + 1), () => answer({ choice: at + 1 }), content);
  });
  hint.textContent = "Press its number, or click it.";
}

function askCodes(task) {
  const list = main.appendChild(element("div", { className: "options codes" }));
  const chosen = new Set();
  let [several, typed] = [false, ""];
  const finish = () => chosen.size && answer({ codes: [...chosen].join(" ") });
  const matching = () => task.choices.filter(([name]) => name.toLowerCase().includes(typed));
  const draw = () => {
    list.replaceChildren();
    for (const [name, definition, , topic] of matching()) {
      const place = task.choices.findIndex((each) => each[3] === topic) + 1;
      const key = !topic ? "0" : place < 10 ? String(place) : "";
      const names = element("span", { dir: "auto" }, name, element("small", {}, definition));
      const made = button(list, key, () => pick(topic), [element("span", { className: "mark" }, key), names]);
      made.ariaPressed = chosen.has(topic);
    }
    hint.textContent = typed
      ? `Codes with “${typed}”. Enter takes the first.`
      : several ? "Choose each code, and then press Enter." : "Press its number, or type part of its name.";
  };
  const pick = (topic) => {
    if (!chosen.delete(topic)) chosen.add(topic);
    typed = "";
    several ? draw() : finish();
  };
  tool("Several codes", "+", () => ((several = true), draw()));
  tool("Done", "Enter", () => (typed && matching().length ? pick(matching()[0][3]) : finish()));
  typing = (key) => {
    if (key !== "Backspace" && (key.length > 1 || (!typed && /[\d+]/.test(key)))) return false;
    typed = key === "Backspace" ? typed.slice(0, -1) : typed + key.toLowerCase();
    draw();
    return true;
  };
  draw();
}

function askPie(task, undone) {
  const names = task.choices.map((_, at) => `share_${at + 1}`);
  const save = tool("Next", "Enter", () => {
    if (pie.touched) answer(Object.fromEntries(names.map((name, at) => [name, pie.shares.values[at]])));
    else hint.textContent = "Nothing was saved. Change the pie first, or press = for even shares.";
  }, "primary");
  pie = new Pie(task.choices, undone ? names.map((name) => undone[name]) : undefined, ({ touched }) => {
    save.disabled = !touched;
    hint.textContent = pieKeys;
  });
  main.append(pie.node);
}

function show(undone) {
  const task = batch.tasks[answers.length];
  const download = document.querySelector("#download");
  [keys, pie, typing, since, hint.textContent] = [{}, null, null, performance.now(), ""];
  for (const each of [main, footer]) each.replaceChildren();
  document.querySelector("#work").hidden = !task;
  document.querySelector("#done").hidden = Boolean(task);
  document.querySelector("#progress").textContent = task ? `${answers.length + 1} of ${batch.tasks.length}` : "";
  Object.assign(download, { className: task ? "" : "primary", disabled: !answers.some(Boolean) });
  if (task) {
    const shown = task.image ? [element("img", { src: task.image, alt: "The picture" })] : task.texts;
    for (const each of shown.filter(Boolean)) {
      main.append(element("div", { className: "card text", dir: "auto" }, each));
    }
    ({ pairs: askPair, proportions: askPie, codes: askCodes }[batch.kind] ?? askChoice)(task, undone);
    tool("Skip", skipKey, () => answer(null));
  }
  tool("Undo", undoKey, () => answers.length && keep(answers.pop())).disabled = !answers.length;
}

document.querySelector("#download").onclick = () => {
  const rows = answers.flatMap((said, at) =>
    said ? [{ [batch.column]: batch.tasks[at].token, annotator: batch.person, ...said }] : [],
  );
  const href = URL.createObjectURL(new Blob([JSON.stringify(rows, null, 1)], { type: "application/json" }));
  element("a", { href, download: `${batch.title} answers from ${batch.person}.json` }).click();
  unsaved = false;
};

// A clicked button must not take the next Enter or Space.
addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
addEventListener("keydown", (event) => {
  const isForButton = event.target.matches("button") && ["Enter", " "].includes(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey || isForButton) return;
  if (typing?.(event.key)) return event.preventDefault();
  const action = keys[{ ArrowRight: "→", ArrowLeft: "←" }[event.key] ?? event.key.toLowerCase()];
  if (action && !event.repeat) action();
  if (action || pie?.key(event)) event.preventDefault();
});
// The same page in a second tab.
addEventListener("storage", () => (recall(), show()));
addEventListener("beforeunload", (event) => {
  if (unsaved && !document.querySelector("#problem").hidden) event.preventDefault();
});
recall();
show();
