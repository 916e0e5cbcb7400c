// Written by `samestep script types`. Run that again when the game changes.

declare const console: Record<"log" | "info" | "warn" | "error" | "debug", (...values: unknown[]) => void>;

declare namespace ss {
  /** An entity's ID. IDs sort as entities do: 12v1 is 12000000001. */
  type Entity = number;
  type Group = Entity | null | readonly Entity[];
  /** From 1. Nobody is 0. */
  type Player = number;
  /** A 64-bit integer: a bigint if it is too large for a number to hold exactly. */
  type Wide = number | bigint;
  interface Point { x: number; y: number }
  /** A point, a unit for its position, or a region's name for its centre. */
  type Place = Point | readonly [number, number] | Entity | string;
  type Region = string | { center: Place; radius: number } | { from: Place; to: Place };
  type Row<Table> = Table extends keyof Rows ? Rows[Table] : string;
  /** The fields that are left out keep their values. */
  type Fields<T> = T extends object ? { [Key in keyof T]?: Fields<T[Key]> } | Coordinates<T> : T;
  type Coordinates<T> = T extends Point ? (T extends { z: number } ? readonly [number, number, number] : readonly [number, number]) : never;
  type Holder = { unit: Entity } | { player: Player };

  interface Query { owner?: Player; type?: UnitType; group?: string; in?: Region; with?: keyof Components | (keyof Components)[] }
  /** Which units' events a callback hears. */
  interface Filter { unit?: Entity; owner?: Player; type?: UnitType }
  interface Crossing { unit: Entity; player: Player }
  interface Death extends Crossing { killer: Entity | null; killerOwner: Player }
  interface Heard<Id extends keyof Events> { unit: Entity | null; player: Player; event: Events[Id] }
  interface Watch { cancel(): boolean }
  /** One that has been cancelled never ends. */
  type Wait<T> = Promise<T> & Watch;
  type Callback<T> = (argument: T) => unknown;

  /** What `inspect` and `diff` show by key, and what an edited script keeps. It holds what JSON can. */
  const storage: Storage;
  /** Declare more members of this to give the storage types. */
  interface Storage { [key: string]: any }

  const tick: number;
  const tickRate: number;
  const players: readonly Player[];
  /** The ticks in so many seconds, rounded up. */
  function seconds(time: number): number;

  /** On tick 0. Register it at the top level. */
  function onStart(callback: Callback<number>): Watch;
  /** When a saved match has been given this script in place of another. It cannot change anything. */
  function onLoad(callback: Callback<number>): Watch;
  /** On every tick from 1. */
  function onTick(callback: Callback<number>): Watch;
  /** On each multiple of so many ticks. */
  function every(ticks: number, callback: Callback<number>): Watch;
  /** On that tick, unless it has passed. */
  function at(tick: number, callback: Callback<number>): Watch;
  function after(ticks: number, callback: Callback<number>): Watch;
  /** When a timer of the scenario's triggers fires. */
  function onTimer(name: string, callback: Callback<number>): Watch;
  function onEnter(region: Region, callback: Callback<Crossing>): Watch;
  function onEnter(region: Region, filter: Filter, callback: Callback<Crossing>): Watch;
  function onLeave(region: Region, callback: Callback<Crossing>): Watch;
  function onLeave(region: Region, filter: Filter, callback: Callback<Crossing>): Watch;
  function onDeath(callback: Callback<Death>): Watch;
  function onDeath(filter: Filter, callback: Callback<Death>): Watch;
  function onPlayerLeave(callback: Callback<{ player: Player }>): Watch;
  function onEvent<Id extends keyof Events>(id: Id, callback: Callback<Heard<Id>>): Watch;
  function onEvent<Id extends keyof Events>(id: Id, filter: Filter, callback: Callback<Heard<Id>>): Watch;

  /** Gives the tick on which the wait ended. It lasts at least one. */
  function wait(seconds: number): Wait<number>;
  function waitTicks(ticks: number): Wait<number>;
  /** Tries the condition now, and then on each multiple of `ticks` (1). Gives its value. */
  function until<T>(condition: () => T, ticks?: number): Wait<NonNullable<T>>;
  function nextTimer(name: string): Wait<number>;
  function nextEnter(region: Region, filter?: Filter): Wait<Crossing>;
  function nextLeave(region: Region, filter?: Filter): Wait<Crossing>;
  function nextDeath(filter?: Filter): Wait<Death>;
  function nextPlayerLeave(filter?: { owner: Player }): Wait<{ player: Player }>;
  function nextEvent<Id extends keyof Events>(id: Id, filter?: Filter): Wait<Heard<Id>>;

  /** In ascending order. */
  function units(query?: Query): Entity[];
  /** Likewise, but not only units. */
  function entities(query?: Query): Entity[];
  function count(query?: Query): number;
  function member<Name extends keyof Members>(unit: Entity | null, name: Name): Members[Name];
  function member<Name extends keyof Members>(units: readonly Entity[], name: Name): Members[Name][];
  function nearest(group: Group, to: Place): Entity | null;
  function center(group: Group): Point | null;
  function isIn(place: Place, region: Region): boolean;
  function region(name: string): { center: Point; radius: number } | { from: Point; to: Point };

  /** Gives the new units. There may be fewer, if there is no room. */
  function spawn(count: number, type: UnitType, owner: Player, at: Place): Entity[];
  function order<Verb extends keyof Orders>(group: Group, verb: Verb, target?: Orders[Verb], queued?: boolean): void;
  function remove(group: Group): number;
  function setOwner(group: Group, owner: Player): number;

  function match(): { tickRate: number; players: Player[]; decided: boolean; winners: Player[]; lastMessage: string };
  function player(player: Player): { team: number; present: boolean; won: boolean };
  function allied(a: Player, b: Player): boolean;
  function variable<T = any>(name: string, player?: Player): T;
  function setVariable(name: string, value: unknown, player?: Player): void;
  function message(text: string, to?: Player): void;
  /** That player and its allies win. With 0 it is a draw. */
  function victory(winner: Player): void;
  function timeLeft(timer: string): number | null;
  function startTimer(timer: string, ticks: number, repeats?: boolean): void;
  function stopTimer(timer: string): void;
  function trigger(name: string): { enabled: boolean; runs: number };
  function enable(trigger: string): void;
  function disable(trigger: string): void;

  function get<Id extends keyof Components>(entity: Entity | null, id: Id): Components[Id] | null;
  function get<Id extends keyof Components>(entities: readonly Entity[], id: Id): (Components[Id] | null)[];
  /** One field, such as "position.x". */
  function get(entities: Group, id: keyof Components, path: string): any;
  function has(entity: Entity | null, id: keyof Components): boolean;
  function has(entities: readonly Entity[], id: keyof Components): boolean[];
  /** Changes those that have the component: all alike, or each by its own fields. Gives how many. */
  function set<Id extends keyof Components & Writable>(group: Group, id: Id, fields: Fields<Components[Id]> | Fields<Components[Id]>[]): number;
  /** The same, but those that lack the component are given it. */
  function add<Id extends keyof Components & Writable>(group: Group, id: Id, fields?: Fields<Components[Id]> | Fields<Components[Id]>[]): number;
  function drop(group: Group, id: keyof Components & Writable): number;
  function create(owner: Player, components: { [Id in keyof Components & Writable]?: Fields<Components[Id]> }): Entity | null;
  function singleton<Id extends keyof Singletons>(id: Id): Singletons[Id];
  function singleton<Id extends keyof PlayerSingletons>(id: Id, player: Player): PlayerSingletons[Id];
  function setSingleton<Id extends keyof Singletons & Writable>(id: Id, fields: Fields<Singletons[Id]>): void;
  function setSingleton<Id extends keyof PlayerSingletons & Writable>(id: Id, fields: Fields<PlayerSingletons[Id]>, player: Player): void;
  function list<Id extends keyof Lists>(id: Id, of?: Holder): Lists[Id][];
  function setList<Id extends keyof Lists & Writable>(id: Id, rows: Fields<Lists[Id]>[], of?: Holder): boolean;
  function rows<Id extends keyof Tables>(table: Id): Row<Id>[];
  function content<Id extends keyof Tables>(table: Id, row: Row<Id>): Tables[Id];
  function setting<Id extends keyof Settings>(id: Id): Settings[Id];
  function emit<Id extends keyof Events & Writable>(id: Id, fields?: Fields<Events[Id]>, about?: Holder): boolean;
  /** Applies a command at once. Gives null, or the code with which its handler refused it. */
  function command<Id extends keyof Commands>(player: Player, id: Id, fields?: Fields<Commands[Id]>, group?: Group): number | null;
  function call<Id extends keyof Actions>(action: Id, fields?: Fields<Actions[Id]>, group?: Group): void;
  function evaluate<Id extends keyof Functions>(id: Id, fields?: Fields<Functions[Id]>): number;
}
