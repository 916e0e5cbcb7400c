// The author's interface, over the host's operations. guest.c calls this function, and then the
// hooks that it returns.
// oxlint-disable-next-line no-unused-expressions
(ask, place) => {
  const { entry, files, imports } = JSON.parse(ask("section", "samestep.sources"));
  const { tickRate, players } = ask("match");
  const { stringify } = JSON;

  // Callbacks and waits

  const callbacks = new Map();
  let lastCallback = 0;

  // A key without a value is a slip, such as the first of an empty list. It would let everything through.
  function whole(filter, name) {
    const slip = Object.entries(filter ?? {}).find(([, value]) => value === undefined || value === null);
    if (slip) throw new TypeError(`${name}: the filter's \`${slip[0]}\` is ${slip[1]}`);
    return filter;
  }

  function watch(kind, what, filter, callback, once = false) {
    if (typeof callback !== "function") throw new TypeError("expected a function to call");
    const number = ++lastCallback;
    const serial = ask("watch", number, kind, what, { ...whole(filter, "watch"), once, place: place() });
    if (serial !== null) callbacks.set(number, { callback, once });
    return { cancel: () => callbacks.delete(number) && ask("cancel", serial) };
  }

  // The filter may be left out, and then the callback is in its place.
  const listen = (kind, what, filter, callback) =>
    callback === undefined ? watch(kind, what, null, filter) : watch(kind, what, filter, callback);

  // A mistake throws at the call, and not only when the promise is awaited.
  function next(kind, what, filter) {
    const { promise, resolve } = Promise.withResolvers();
    return Object.assign(promise, watch(kind, what, filter, resolve, true));
  }

  function until(condition, period = 1) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const look = () => {
      const value = condition();
      if (value instanceof Promise) throw new TypeError("until: the condition cannot be async");
      return value;
    };
    const found = look();
    if (found) return Object.assign(Promise.resolve(found), { cancel: () => false });
    const watching = watch("every", period, null, () => {
      try {
        const value = look();
        if (!value) return;
        resolve(value);
      } catch (error) {
        reject(error);
      }
      watching.cancel();
    });
    return Object.assign(promise, watching);
  }

  function wait(time) {
    if (typeof time === "number" && time >= 0) return next("after", seconds(time));
    throw new RangeError(`wait: expected seconds from 0, not ${show(time, 1)}`);
  }

  // The host knows them all as `watch`.
  const underOwnName = ([name, register]) => [
    name,
    (...given) => {
      try {
        return register(...given);
      } catch (error) {
        if (error instanceof Error) error.message = error.message.replace(/^watch:/, `${name}:`);
        throw error;
      }
    },
  ];

  // Rounds up, as triggers do, but not for the last bits of a decimal such as 0.1.
  const seconds = (time) => Math.ceil(time * tickRate - 1e-6) + 0;

  const ss = {
    tickRate,
    players: Object.freeze(players),
    get tick() {
      return ask("tick");
    },
    seconds,
  };
  const watchers = {
    onStart: (callback) => watch("start", null, null, callback, true),
    onLoad: (callback) => watch("load", null, null, callback, true),
    onTick: (callback) => watch("every", 1, null, callback),
    every: (ticks, callback) => watch("every", ticks, null, callback),
    at: (tick, callback) => watch("at", tick, null, callback, true),
    after: (ticks, callback) => watch("after", ticks, null, callback, true),
    onTimer: (name, callback) => watch("timer", name, null, callback),
    onEnter: listen.bind(null, "enters"),
    onLeave: listen.bind(null, "leaves"),
    onDeath: listen.bind(null, "dies", null),
    onPlayerLeave: listen.bind(null, "departs", null),
    onEvent: listen.bind(null, "event"),
    wait,
    waitTicks: next.bind(null, "after"),
    nextTimer: next.bind(null, "timer"),
    nextEnter: next.bind(null, "enters"),
    nextLeave: next.bind(null, "leaves"),
    nextDeath: next.bind(null, "dies", null),
    nextPlayerLeave: next.bind(null, "departs", null),
    nextEvent: next.bind(null, "event"),
    until,
  };
  Object.assign(ss, Object.fromEntries(Object.entries(watchers).map(underOwnName)));
  const operations = `units entities count member nearest center isIn spawn order remove setOwner
    match player allied region variable setVariable message victory timeLeft startTimer stopTimer
    trigger enable disable get has set add drop create singleton setSingleton list setList rows
    content setting emit command call evaluate`;
  for (const name of operations.split(/\s+/)) ss[name] = ask.bind(null, name);
  for (const name of ["units", "entities", "count"]) ss[name] = (filter, ...rest) => ask(name, whole(filter, name), ...rest);
  // Null is no unit, but `undefined` is a slip, such as the first of an empty list.
  for (const name of ["order", "remove", "setOwner", "set", "add", "drop"]) {
    ss[name] = (group, ...rest) => {
      if (group === undefined) throw new TypeError(`${name}: expected a unit or a list, not undefined`);
      return ask(name, group, ...rest);
    };
  }

  // Storage

  const storage = {};
  for (const [key, text] of Object.entries(ask("stored"))) storage[key] = JSON.parse(text);
  let storedText = stringify(storage);
  ss.storage = storage;

  // Refuses what JSON would silently change.
  function requirePlain(key, value) {
    const own = this[key];
    const isPlain =
      typeof own === "object"
        ? own === null || Array.isArray(own) || [Object.prototype, null].includes(Object.getPrototypeOf(own))
        : ["string", "boolean", "undefined"].includes(typeof own) || Number.isFinite(own);
    if (isPlain) return value;
    throw new TypeError(`ss.storage holds only finite numbers, text, booleans, arrays and plain objects; see \`${key}\``);
  }

  function store() {
    const text = stringify(storage, requirePlain);
    if (text === storedText) return;
    const kept = Object.entries(storage).filter(([, value]) => value !== undefined);
    ask("store", Object.fromEntries(kept.map(([key, value]) => [key, stringify(value)])));
    storedText = text;
  }

  // The log

  function show(value, depth = 0) {
    if (typeof value === "string") return depth === 0 ? value : stringify(value);
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
    if (depth === 4) return "…";
    const inner = (member) => show(member, depth + 1);
    if (value instanceof Map || value instanceof Set) return `${value.constructor.name} ${inner([...value])}`;
    if (Array.isArray(value)) return `[${value.map(inner).join(", ")}]`;
    return `{${Object.entries(value).map(([key, member]) => `${key}: ${inner(member)}`).join(", ")}}`;
  }

  const log = (...values) => void ask("log", values.map((value) => show(value)).join(" "));

  // Failures

  const rejections = new Map();

  function fail(thrown) {
    // The engine throws null when it has no memory left for an error.
    if (thrown === null) ask("fail", "it ran out of memory, or threw null");
    const stack = thrown instanceof Error ? String(thrown.stack) : "";
    const frames = stack.split("\n").map((line) => /^\s*at (?:[^(]* \((.+:\d+:\d+)\)|(.+:\d+:\d+))$/.exec(line));
    const places = frames.map((frame) => frame?.[1] ?? frame?.[2]);
    ask("fail", show(thrown), places.find((found) => found && !found.startsWith("samestep:")));
  }

  globalThis.ss = Object.freeze(ss);
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  Math.random = () => ask("random") / 2 ** 53;

  return {
    entry,
    store,
    fail,
    resolve(importer, specifier) {
      const name = imports[importer]?.[specifier];
      if (name) return name;
      throw new TypeError(`${importer} can load "${specifier}" only with an import statement`);
    },
    source(name) {
      const text = files[name];
      delete files[name];
      return text;
    },
    run(number, argument) {
      const { callback, once } = callbacks.get(number);
      if (once) callbacks.delete(number);
      callback(argument);
    },
    noteRejection: (promise, reason, isHandled) => (isHandled ? rejections.delete(promise) : rejections.set(promise, reason)),
    settle() {
      if (rejections.size > 0) fail(rejections.values().next().value);
    },
  };
};
