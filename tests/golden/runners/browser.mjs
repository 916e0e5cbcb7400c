// Runs a wasm32-unknown-unknown program in an installed browser: browser.mjs BROWSER PROGRAM
import { readFileSync } from "node:fs";

import { withTab } from "../../../tools/tests/browser/browsers.mjs";

async function inPage(base64) {
  const program = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const printed = [];
  const host = { print_byte: (byte) => void printed.push(byte) };
  const { instance } = await WebAssembly.instantiate(program, { host });
  let [status, trap] = [1, ""];
  try {
    status = instance.exports.main(0, 0);
  } catch (error) {
    trap = `${error}\n`;
  }
  const text = new TextDecoder().decode(Uint8Array.from(printed));
  return { status, text: `${navigator.userAgent}\n${text}${trap}` };
}

const [browser, path] = process.argv.slice(2);
await withTab(browser, async ({ page }) => {
  const { status, text } = await page.evaluate(inPage, readFileSync(path, "base64"));
  process.stdout.write(text);
  process.exitCode = status;
});
