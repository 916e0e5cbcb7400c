// The log, the list of differences, and the notes on what is sampled.

const LOG_ENTRIES = 60;
const COMMON_EVENTS = 500;

/** Types with many events start hidden, and the library's own do so sooner. */
function startsShown({ id, isCommand, hasText, total }) {
  const limit = isLibrary(id) ? RARE_EVENTS : COMMON_EVENTS;
  return isCommand || hasText || id === "rts.died" || total <= limit;
}

class Log {
  constructor(viewer) {
    this.viewer = viewer;
    const { feeds } = viewer.history;
    this.shown = new Set(feeds.filter(startsShown));
    this.refreshIfChanged = onChange(() => this.refresh());
    for (const feed of feeds) {
      const button = element("button", {}, feed.id, " ", quiet(feed.total.toLocaleString("en")));
      button.ariaPressed = this.shown.has(feed);
      button.onclick = () => {
        if (!this.shown.delete(feed)) this.shown.add(feed);
        button.ariaPressed = this.shown.has(feed);
        viewer.redraw();
      };
      byId("filters").append(button);
    }
  }

  draw() {
    const passed = [...this.shown].map(
      (feed) => `${feed.id} ${lastAtMost(feed.ticks, this.viewer.time)}`,
    );
    this.refreshIfChanged(passed.join());
  }

  /** The latest first, under the next few to come. */
  refresh() {
    const { time } = this.viewer;
    const all = [...this.shown].flatMap((feed) => feed.entriesUpTo(time, LOG_ENTRIES, 3));
    all.sort((a, b) => a.tick - b.tick).reverse();
    const coming = all.filter((entry) => entry.tick > time).slice(-3);
    const entries = [...coming, ...all.filter((entry) => entry.tick <= time).slice(0, LOG_ENTRIES)];
    const lines = entries.map((entry) => this.line(entry));
    byId("entries").replaceChildren(...(lines.length ? lines : [quiet("No commands or events.")]));
  }

  line({ feed, tick, player, entity, actors, rows }) {
    const { viewer } = this;
    const head = element("span", {}, element("b", {}, feed.id), " ");
    if (entity) head.append(entityLink(entity, viewer));
    if (player) head.append(dot(player), playerName(player));
    if (actors) head.append(quiet(`, ${counted(actors, "entity", "entities")}`));
    const payload = element("span", { className: "payload" });
    rows.slice(0, MAX_ELEMENTS).forEach((row, at) => {
      payload.append(
        at ? " · " : "",
        `${row.path} `,
        row.entity ? entityLink(row.entity, viewer) : row.text,
      );
    });
    const className = tick > viewer.time ? "entry later" : "entry";
    return element(
      "div",
      { className },
      link(String(tick), () => viewer.seek(tick)),
      head,
      payload,
    );
  }
}

function victoryText({ winners }) {
  const names = winners.map(playerName);
  return names.length ? `${names.join(" and ")} ${names.length > 1 ? "win" : "wins"}` : "A draw";
}

function desyncHeadline() {
  const { tick, divergedAt, total, marked } = match.desync;
  const first =
    divergedAt === null || divergedAt === tick
      ? ""
      : `The hashes first differ on tick ${divergedAt}. `;
  if (tick === null) return first || "No difference was found.";
  if (!total) return `${first}The states are equal after tick ${tick}.`;
  const where = marked.length ? `, in ${counted(marked.length, "entity", "entities")}` : "";
  return `${first}After tick ${tick}, ${counted(total, "value differs", "values differ")}${where}.`;
}

function fillDesyncPanel(viewer) {
  const { tick, sides, notes, differences, total } = match.desync;
  const table = element("table", { className: "values" }, ...(total ? [sidesRow()] : []));
  differences.forEach(({ holder, id, field, values }, at) => {
    if (holder !== differences[at - 1]?.holder) {
      const entity = parseEntity(holder.replace(/^entity /, ""));
      const show = () => (viewer.seek(tick), viewer.show(entity));
      const cell = element(
        "td",
        { colSpan: sides.length + 1 },
        entity ? link(holder, show) : holder,
      );
      table.append(element("tr", { className: "holder" }, cell));
    }
    const path = [id, field].filter(Boolean).join(" ");
    table.append(
      valueRow(
        path,
        values.map((text) => (text === null ? null : { text })),
        viewer,
      ),
    );
  });
  const describe = ({ name, hash, verdict }, at) =>
    paragraph(
      element("b", {}, sideName(at)),
      ` ${name} `,
      quiet(`hash ${hash}${verdict ? `, ${verdict}` : ""}`),
    );
  const unlisted = total - differences.length;
  byId("desync").append(
    element("h2", {}, desyncHeadline()),
    ...sides.map(describe),
    ...notes.map((note) => paragraph(quiet(note))),
    table,
    unlisted ? paragraph(quiet(`And ${unlisted} more: click a marked entity for its values.`)) : "",
  );
}

const everyStep = (step) => (step === 1 ? "on every tick" : `every ${step} ticks`);
const metresText = (quantum) => (quantum < 1 ? `1/${1 / quantum} m` : `${quantum} m`);

function samplingSummary({ firstTick, lastTick, scenes, states, fogs }) {
  if (firstTick === lastTick) return `Tick ${firstTick} alone. Every value is exact.`;
  const fog = fogs.ticks.length ? `, fog ${everyStep(fogs.step)}` : "";
  const exact = match.desync?.sides.length ? ` Tick ${match.desync.tick} is exact.` : "";
  return (
    `Sampled: positions ${everyStep(scenes.step)} to ${metresText(scenes.quantum)}, ` +
    `fields ${everyStep(states.step)}${fog}.${exact}`
  );
}

function fillAboutPanel({ history: reel, sides }) {
  const notes = [samplingSummary(reel)];
  if (reel.firstTick !== reel.lastTick) {
    notes.push(
      "Movement between samples is a straight line, so what lives and dies between two is not drawn. " +
        `Headings are in ${match.headings} steps and health bars in ${match.fullHealth}. ` +
        "Fields are exact for the tick that their panel names, whoever's sight is shown.",
      "For finer samples, give samestep view a shorter span with --from and --to.",
    );
  }
  if (reel.shots.step > 1) notes.push(`One shot in ${reel.shots.step} is drawn.`);
  for (const { id, step } of reel.feeds.filter((feed) => feed.step > 1)) {
    notes.push(`The log has one ${id} in ${step}.`);
  }
  if ([reel, ...sides].some((it) => it.isForeign)) {
    notes.push(
      "The program that wrote this page does not have this game, so it could not ask what players see.",
    );
  }
  const facts = [
    ["ticks", `${reel.firstTick} to ${reel.lastTick}`],
    ["ticks a second", String(TICK_RATE)],
    ["seed", match.seed],
    ["map", match.map ? `${match.map.size.join(" × ")} m` : "none"],
    ["fingerprint", match.fingerprint],
  ];
  const rows = facts.map((fact) => element("tr", {}, ...cells("td", fact)));
  byId("facts").append(
    element("h2", {}, "What is sampled"),
    ...notes.map((note) => paragraph(note)),
    element("h2", {}, "The match"),
    element("table", { className: "values" }, ...rows),
  );
}
