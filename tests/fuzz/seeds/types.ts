import type { Gone } from "./nowhere";
import Own, { Shape, type Wave, fight as battle } from "./waves.js";
import * as again from "./waves";
export type { Gone };
export { Shape, battle };

declare const outside: number;
declare global { interface Window { size: number } }
export interface Point<T = number> extends Shape { readonly x: T; y?: T }
type Pair<T> = [first: T, second?: T] | { [Key in keyof T]-?: T[Key] };
namespace Kinds { export type A = 1; interface B {} }

enum Flag { None, A = 1 << 2, B, /* both */ All = A | B, "odd name", }
export const enum Word { Yes = "é", No = `no` }

abstract class Base<T> implements Shape {
  static count: number = 0;
  declare kind: string;
  protected abstract size: number;
  private readonly items!: T[];
  note?: string;
  [key: string]: unknown;
  constructor(public name: string, readonly weight = 2) { Base.count++; }
  abstract grow(by: number): void;
  is(this: Base<T>, other?: unknown): other is T { return other === this; }
}

class Crate extends Base<string> {
  constructor(private label: string) { super(label + "!"); }
  public override grow(by: number): void;
  public override grow(by: any) { this.size += by; }
}

function first<const T extends readonly unknown[]>(all: T, ...rest: number[]): T[0];
function first(all: any) { return all[0]! as unknown as number; }
const twice = async <T,>(one: T, { x }: Point = { x: 1 } satisfies Point):
  Promise<T[]> => [<T>one, first<T>(one)];
