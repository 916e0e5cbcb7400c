// The fields of the chosen entity, or else of the world and the players; on a bad tick, of each side.

const MAX_ELEMENTS = 32;
const FIRST_TYPES = ["rts.health", "rts.unit", "sim.transform"];

class Inspector {
  /** Whether the reader has left each type unfolded, by its ID. */
  unfolded = new Map();

  constructor(viewer) {
    this.viewer = viewer;
    this.refreshIfChanged = onChange(() => this.refresh());
  }

  draw() {
    if (this.isUnpacking) return;
    const { reel, time, chosen, follows, isPlaying } = this.viewer;
    const sample = lastAtMost(reel.states.ticks, time);
    const isExact = !isPlaying && reel.states.ticks[sample] === time;
    this.refreshIfChanged(reel, sample, chosen, follows, isExact);
  }

  async refresh() {
    const { reel, sides, isAtBadTick, time, chosen } = this.viewer;
    const load = (sample) =>
      Promise.all((isAtBadTick ? sides : [reel]).map((it) => it.state(sample)));
    const findIn = (states) => states.map((state) => state.find(chosen)).find(Boolean);
    this.isUnpacking = true;
    let sample = lastAtMost(reel.states.ticks, time);
    let states = await load(sample);
    if (chosen && !findIn(states) && sample + 1 < reel.states.ticks.length) {
      // It may have been spawned since.
      const later = await load(sample + 1);
      if (findIn(later)) [states, sample] = [later, sample + 1];
    }
    const tick = reel.states.ticks[sample];
    const parts = chosen
      ? this.entity(states, findIn(states) ?? chosen, tick)
      : this.world(states, tick);
    byId("values").replaceChildren(...parts);
    this.isUnpacking = false;
    this.viewer.redraw();
  }

  whenNote(tick) {
    if (this.viewer.time === tick) return paragraph(quiet(`Exact values after tick ${tick}.`));
    return paragraph(
      quiet("Sampled after "),
      link(`tick ${tick}`, () => this.viewer.seek(tick)),
    );
  }

  entity(states, entity, tick) {
    const { viewer } = this;
    const follow = element("button", { onclick: () => viewer.toggleFollowing() }, "Follow");
    follow.ariaPressed = viewer.follows;
    const heading = element("h2", {}, follow, `Entity ${entityText(entity)}`);
    if (entity.owner === undefined) {
      return [heading, paragraph(quiet(`It is not alive after tick ${tick}, the latest sample.`))];
    }
    const holdings = states.map((state) => {
      return state.find(entity) ? [...state.holdings(FIRST_ENTITY + entity.index)] : [];
    });
    const owner = paragraph(dot(entity.owner), playerName(entity.owner));
    return [heading, owner, this.whenNote(tick), ...this.types(holdings, true)];
  }

  world(states, tick) {
    const holders = [0, ...match.teams.map((_, at) => at + 1)];
    const parts = holders.flatMap((holder) => [
      holder ? element("h2", {}, dot(holder), playerName(holder)) : element("h2", {}, "World"),
      ...this.types(
        states.map((state) => [...state.holdings(holder)]),
        false,
      ),
    ]);
    const triggers = Object.entries(states[0].triggers)
      .filter(([, rows]) => rows.length)
      .map(([heading]) => {
        const column = (state) =>
          new Map(state.triggers[heading]?.map(([name, text]) => [name, { text }]));
        return this.folder(heading, "", true, states.map(column));
      });
    return [paragraph("Click an entity for its fields."), this.whenNote(tick), ...triggers, ...parts];
  }

  /** `sides` has each side's holdings. The library's own types are folded, but for an entity's. */
  types(sides, isEntity) {
    const all = new Map(sides.flat().map((held) => [`${held.kind} ${held.id}`, held]));
    const contents = new Set();
    const rank = (type) => (FIRST_TYPES.includes(type.id) ? 0 : 1 + isLibrary(type.id));
    const parts = [...all.values()]
      .sort((a, b) => rank(a) - rank(b))
      .map((type) => {
        const held = sides.map((side) =>
          side.find((it) => it.id === type.id && it.kind === type.kind),
        );
        const columns = held.map((it) => heldRows(it, sides.length > 1));
        columns.forEach((rows) => rows.forEach(({ content }) => content?.fields.length && contents.add(content)));
        const kind = { list: "list", message: "timers", stream: "random numbers" }[type.kind];
        return this.folder(type.id, kind, isEntity || !isLibrary(type.id), columns);
      });
    for (const { table, name, fields } of contents) {
      const rows = new Map(fields.map(([path, text]) => [path, { text }]));
      parts.push(this.folder(`${table}.${name}`, "content", false, [rows]));
    }
    return parts;
  }

  folder(id, note, opensByDefault, columns) {
    const paths = new Set(columns.flatMap((rows) => [...rows.keys()]));
    const rows = [...paths].map((path) => {
      return valueRow(
        path,
        columns.map((column) => column.get(path)),
        this.viewer,
      );
    });
    const differs = rows.some((row) => row.className === "differs");
    const head = columns.length > 1 ? [sidesRow()] : [];
    const summary = element(
      "summary",
      { className: differs ? "differs" : "" },
      id,
      " ",
      quiet(note ?? ""),
    );
    const open = differs || (this.unfolded.get(id) ?? (opensByDefault && columns.length === 1));
    const table = element("table", { className: "values" }, ...head, ...rows);
    const folder = element("details", { open }, summary, table);
    summary.onclick = () => void this.unfolded.set(id, !folder.open);
    return folder;
  }
}

/** One holding's rows by path. Long lists are cut short. */
function heldRows(held, isCompared) {
  const rows = new Map();
  if (!held) return rows;
  const isMany = held.kind === "list" || held.kind === "message";
  if (isMany) rows.set("length", { text: String(held.count) });
  if (!held.type.size) rows.set("tag", { text: "present" });
  for (let at = 0; at < Math.min(held.count, MAX_ELEMENTS); at++) {
    for (const row of rowsOf(held.type, held.value(at), 0, isMany ? `[${at}]` : "", !isCompared)) {
      rows.set(row.path, row);
    }
  }
  if (held.count > MAX_ELEMENTS) rows.set("…", { text: `${held.count - MAX_ELEMENTS} more` });
  return rows;
}

const entityLink = (entity, viewer) => link(entityText(entity), () => viewer.show(entity));

function sidesRow() {
  return element(
    "tr",
    {},
    ...cells("th", ["", ...match.desync.sides.map((_, at) => sideName(at))]),
  );
}

/** `values` has one for each side, or nothing where a side lacks it. */
function valueRow(path, values, viewer) {
  const differs = values.some((value) => value?.text !== values[0]?.text);
  const contents = values.map((value) =>
    value?.entity ? entityLink(value.entity, viewer) : (value?.text ?? quiet("absent")),
  );
  return element(
    "tr",
    { className: differs ? "differs" : "" },
    ...cells("td", [path, ...contents]),
  );
}
