// Buttons, keys and the pointer.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
const CLICK_SLACK_PIXELS = 4;
const PAN_PIXELS = 80;
const ZOOM_STEP = 1.4;

function wireButtons(viewer) {
  const { camera, history } = viewer;
  const onClick = (id, act) => (byId(id).onclick = () => (act(), viewer.redraw()));
  onClick("play", () => viewer.togglePlaying());
  onClick("zoom-in", () => camera.zoom(ZOOM_STEP));
  onClick("zoom-out", () => camera.zoom(1 / ZOOM_STEP));
  onClick("fit", () => camera.fit(camera.world));
  onClick("sampling", () => viewer.openPanel("about"));
  byId("play").disabled = byId("speed").disabled = history.firstTick === history.lastTick;
  byId("speed").append(
    ...SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === 1)),
  );
  for (const tab of byId("tabs").children) tab.onclick = () => viewer.openPanel(tab.dataset.panel);
  const offer = (id, label, choices, choose) => {
    const buttons = choices.map((parts, at) =>
      element("button", { onclick: () => choose(at) }, ...parts),
    );
    byId(id).append(element("span", {}, label), ...buttons);
    byId(id).hidden = false;
  };
  if (history.hasSight || viewer.sides.some((side) => side.hasSight)) {
    const players = Array.from({ length: match.players }, (_, at) => [dot(at + 1), String(at + 1)]);
    offer("fogs", "Seen by", [["All"], ...players], (player) => viewer.seeAs(player));
  }
  if (viewer.sides.length) {
    // Bundles' names differ at their ends.
    const ending = (name) => (name.length > 24 ? `…${name.slice(-23)}` : name);
    const label = ({ name }, at) => [`${sideName(at)} `, quiet(ending(name))];
    const names = match.desync.sides.map(label);
    offer("sides", `Tick ${match.desync.tick} of`, names, (side) => viewer.showSide(side));
  }
}

/** Once it has found something, or on Escape, the box gives the keys back to the page. */
function wireFind(viewer) {
  const box = byId("find");
  const complain = (text) => {
    byId("complaint").textContent = text;
    box.ariaInvalid = text !== "";
  };
  const find = () => {
    const entity = parseEntity(box.value);
    if (!entity && box.value.trim()) {
      return complain(`“${box.value}” is not a handle. Write one such as 12v1, or an index.`);
    }
    box.value = "";
    box.blur();
    if (entity) viewer.show(entity);
  };
  box.oninput = () => complain("");
  box.onchange = find;
  addEventListener("pointerdown", () => document.activeElement === box || complain(""));
  box.onkeydown = ({ key }) => {
    if (key === "Escape") box.value = "";
    if (key === "Escape" || key === "Enter") {
      complain("");
      find();
    }
  };
}

/** The panel stands still under a press, so that the release lands on what was pressed. */
function wirePanel(viewer) {
  const release = () => {
    if (viewer.isPanelPressed) viewer.redraw();
    viewer.isPanelPressed = false;
  };
  document.querySelector("aside").onpointerdown = () => void (viewer.isPanelPressed = true);
  for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, release);
  // A menu or a scroll bar may swallow the release.
  addEventListener("pointermove", ({ buttons }) => buttons || release());
}

function wirePointer(viewer) {
  const [canvas, { camera }] = [byId("figures"), viewer];
  let drag = null;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    // It may have walked on by the time of the release.
    const entity = viewer.stage.pick(event.offsetX, event.offsetY);
    drag = { x: event.offsetX, y: event.offsetY, hasMoved: false, entity };
  };
  canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
    if (drag && (drag.hasMoved || Math.hypot(x - drag.x, y - drag.y) > CLICK_SLACK_PIXELS)) {
      camera.pan(x - drag.x, y - drag.y);
      drag = { x, y, hasMoved: true };
      viewer.follows = false;
      viewer.redraw();
    }
    viewer.pointer = [x, y];
    describePointer(viewer);
  };
  canvas.onpointerup = () => {
    if (drag && !drag.hasMoved) viewer.choose(drag.entity);
    drag = null;
  };
  canvas.onpointercancel = () => (drag = null);
  canvas.onpointerleave = () => {
    viewer.pointer = null;
    describePointer(viewer);
  };
  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    camera.zoom(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
    viewer.redraw();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

function describePointer(viewer) {
  if (!viewer.pointer) return byId("readout").replaceChildren();
  const [x, y] = viewer.pointer;
  const digits = viewer.camera.scale > 100 ? 3 : 1;
  const [right, down] = viewer.camera.toWorld(x, y);
  const place = [right, match.camera === "top" ? down : -down];
  const parts = match.camera === "corner" ? [] : [place.map((at) => at.toFixed(digits)).join(", ")];
  const entity = viewer.stage.pick(x, y);
  const look = entity && viewer.locate(entity)?.look;
  if (look) {
    const name = contentRow("units", look.unitType)?.name ?? "entity";
    parts.push(" · ", dot(look.owner), `${name} ${entityText(entity)}`);
  }
  byId("readout").replaceChildren(...parts);
}

function keyActions(viewer) {
  const { camera, history, timeline } = viewer;
  const pan = (across, down) => () => {
    viewer.follows = false;
    camera.pan(across * PAN_PIXELS, down * PAN_PIXELS);
  };
  const changeSpeed = (steps) => () => {
    byId("speed").selectedIndex = clamp(byId("speed").selectedIndex + steps, 0, SPEEDS.length - 1);
  };
  const earlier = (ticks) => viewer.pauseAt(ticks.findLast((tick) => tick < viewer.time));
  const later = (ticks) => viewer.pauseAt(ticks.find((tick) => tick > viewer.time));
  const marks = () => timeline.marks.map((mark) => mark.tick);
  const leap = (seconds) => viewer.seek(Math.round(viewer.time) + seconds * TICK_RATE);
  const sights = Array.from({ length: 10 }, (_, player) => [player, () => viewer.seeAs(player)]);
  return new Map(
    Object.entries({
      ...Object.fromEntries(sights),
      " ": () => viewer.togglePlaying(),
      arrowleft: ({ shiftKey }) => (shiftKey ? leap(-5) : earlier(history.scenes.ticks)),
      arrowright: ({ shiftKey }) => (shiftKey ? leap(5) : later(history.scenes.ticks)),
      ",": () => earlier(marks()),
      ".": () => later(marks()),
      home: () => viewer.seek(history.firstTick),
      end: () => viewer.seek(history.lastTick),
      "[": changeSpeed(-1),
      "]": changeSpeed(1),
      w: pan(0, 1),
      a: pan(1, 0),
      s: pan(0, -1),
      d: pan(-1, 0),
      "+": () => camera.zoom(ZOOM_STEP),
      "=": () => camera.zoom(ZOOM_STEP),
      "-": () => camera.zoom(1 / ZOOM_STEP),
      r: () => camera.fit(camera.world),
      f: () => viewer.toggleFollowing(),
      b: () => viewer.showSide((viewer.side + viewer.isAtBadTick) % viewer.sides.length),
      escape: () => viewer.choose(null),
    }),
  );
}

function wireKeys(viewer) {
  const actions = keyActions(viewer);
  onkeydown = (event) => {
    const action = actions.get(event.key.toLowerCase());
    const isTyping = event.target.matches("input");
    const isPressing = event.key === " " && event.target.matches("button, summary");
    if (!action || isTyping || isPressing || event.metaKey || event.ctrlKey !== event.altKey)
      return;
    event.preventDefault();
    action(event);
    viewer.redraw();
  };
  // After a click with the pointer, Space should play rather than press that button again.
  onclick = (event) => void (event.detail && event.target.closest("button, summary")?.blur());
}
