// Stands in for what `samestep script types` adds to interface.d.ts, so that the linter needs no
// game. The command line's tests check the same scripts against a real game's types.

declare namespace ss {
  type Anything = Record<string, any>;
  type Components = Anything;
  type Singletons = Anything;
  type PlayerSingletons = Anything;
  type Lists = Anything;
  type Events = Anything;
  type Commands = Anything;
  type Actions = Anything;
  type Functions = Anything;
  type Tables = Anything;
  type Rows = Anything;
  type Settings = Anything;
  type Members = Anything;
  type Orders = Anything;
  type UnitType = string;
  type Writable = string;
}
