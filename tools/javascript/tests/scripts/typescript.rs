//! Types are stripped, and imports followed.

use std::fs;

use samestep_core::Simulation;
use samestep_javascript::{Bundle, bundle};
use samestep_scenario::ScenarioError;

use crate::{plan, play, require_engine};

/// The first file is the script.
fn bundled(files: &[(&str, &str)]) -> Result<Bundle, ScenarioError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    bundle(&folder.path().join(files[0].0), &mut Vec::new())
}

fn log(files: &[(&str, &str)]) -> Vec<String> {
    let (game, plan) = plan(&bundled(files).unwrap().link().unwrap(), "", |_| {});
    play(&mut Simulation::new(&game, plan.setup().clone()).unwrap(), 1)
}

#[test]
fn every_kind_of_type_is_stripped_and_lines_stay() {
    require_engine!();
    let script = r#"import type { Gone } from "./nowhere";
        import { Shape, type Size, area as measure, Side } from "./lib/shapes.js";
        import numbers from "./numbers.json";
        import * as again from "./lib";
        declare const outside: number;
        declare global { interface Window { size: number } }
        export interface Point<T = number> extends Shape { readonly x: T; y?: T }
        type Pair<T> = [first: T, second?: T] | { [Key in keyof T]-?: T[Key] };
        export type { Pair };
        export { Point }; namespace Kinds { export type A = 1; interface B {} } export namespace More {}
        enum Flag { None, A = 1 << 2, B, /* both */ All = A | B, "odd name", }
        const enum Word { Yes = "Yes", No = "no" }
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
          size = 1;
          constructor(private label: string) { super(label + "!"); }
          public override grow(by: number): void;
          public override grow(by: any) { this.size += by; }
        }
        function first<const T extends readonly unknown[]>(all: T, ...rest: number[]): T[0];
        function first(all: any) { return all[0]! as unknown as number; }
        function sure(value: unknown): asserts value {}
        const long = async <T,>(value: T): Promise<{
          value: T;
        }> => ({ value });
        let later!: number, table = new Map<string, Array<number>>();
        const crate = new Crate("é") satisfies Shape;
        for (const step of <number[]>numbers) crate.grow(step);
        try { sure(1); } catch (error: unknown) {}
        const [a, b] = [1, 2] as const;
        console.log(Flag.B, Flag.All, Flag[6], Word.Yes, Base.count, crate.is(crate), first<number[]>([7]), a < b ? b : a);
        console.log(crate.name, crate.label, crate.weight, crate.size, measure({ width: 3 } as Size), Side.Right, again.area === measure);
        ss.onTick((tick: number): void => { throw new Error(`tick ${tick as number}`); });
    "#;
    let shapes = "export interface Shape {}\nexport type Size = { width: number };\nexport enum Side { Left, Right }\n\
        export const area = ({ width }: Size): number => width ** 2;\nexport default interface Other {}";
    let log = log(&[
        ("main.ts", script),
        ("lib/shapes.ts", shapes),
        ("lib/index.js", "export { area } from '../lib/./shapes';"),
        ("numbers.json", "[2, 3]"),
    ]);
    assert_eq!(log[..2], ["5 5 odd name Yes 1 true 7 2", "é! é 2 6 9 1 true"]);
    assert!(log[2].starts_with("fault: main.ts:43:"), "{log:?}");
}

#[test]
fn files_as_people_save_them_give_the_same_module() {
    require_engine!();
    let module = |text| bundled(&[("a.ts", text)]).unwrap().link().unwrap();
    assert!(module("let a: number;\nlet b;\n") == module("\u{feff}let a: number;\r\nlet b;\r\n"));
}

#[test]
fn a_mistake_is_shown_in_the_file_that_has_it() {
    for (text, place, cause) in [
        ("\nlet a: = ;", (2, 8), "syntax error"),
        ("\n\nnamespace Old { export const a = 1; }", (3, 1), "namespaces with values are not"),
        ("// \u{fffd}\nlet a = 'caf\u{fffd}';", (2, 13), "not UTF-8"),
        ("import './missing';", (1, 8), "there is no .js, .ts or .json file at `./missing`"),
        ("import 'node:fs';", (1, 8), "only its own files"),
    ] {
        let error = bundled(&[("a.js", "import './b'"), ("b.ts", text)]).unwrap_err();
        assert!(error.file().ends_with("b.ts") && error.message().contains(cause), "{error}");
        assert!(error.line() == place.0 && error.column() <= place.1, "{error}");
    }
}

#[test]
fn deep_nesting_and_circular_imports_are_read() {
    let deep =
        format!("import './a'; let a = {}1{} as number;", "(".repeat(50_000), ")".repeat(50_000));
    bundled(&[("a.js", "import './b'"), ("b.ts", &deep)]).unwrap();
}
