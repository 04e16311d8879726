// Drives the installed extension in a real VS Code, as a user would. The Go test
// TestVSCode prepares the folder, and plans what is left in it.
//
// usage: node drive.mts VSIX FOLDER SCRATCH [SCREENSHOT]

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Locator } from "playwright-core";
import which from "which";

const [vsix, folder, scratch, screenshot] = process.argv.slice(2);
assert(vsix && folder && scratch, "usage: node drive.mts VSIX FOLDER SCRATCH [SCREENSHOT]");

// Steps take a second or two. This only ends a run that hangs on a busy machine.
const patience = 180_000;
const address = "127.0.0.1:8080"; // in a network namespace of its own
const profile = ["--user-data-dir", `${scratch}/data`, "--extensions-dir", `${scratch}/extensions`, "--config", `${scratch}/config.yaml`];
const env = { ...process.env, HOME: scratch, EXTENSIONS_GALLERY: "{}" };

fs.mkdirSync(`${scratch}/data/User`, { recursive: true });
fs.writeFileSync(
  `${scratch}/data/User/settings.json`,
  JSON.stringify({
    "tfsteady.fixOnSave": true,
    "files.autoSave": "off",
    "editor.minimap.enabled": false,
    "editor.quickSuggestions": { other: "off" },
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
    "git.enabled": false,
    "workbench.reduceMotion": "on",
    "security.workspace.trust.startupPrompt": "never",
  }),
);
// VS Code takes its PATH from a login shell, and reads a path only from the server's own settings.
fs.mkdirSync(`${scratch}/data/Machine`);
fs.writeFileSync(`${scratch}/data/Machine/settings.json`, JSON.stringify({ "tfsteady.path": which.sync("tfsteady") }));
execFileSync("code-server", [...profile, "--install-extension", vsix], { env, stdio: "inherit" });
const server = spawn("code-server", [...profile, "--auth", "none", "--bind-addr", address, "--disable-telemetry", "--disable-update-check"], {
  env,
  stdio: "ignore",
  detached: true,
});
const browser = await chromium.launch({ executablePath: which.sync("chromium") });
const page = await browser.newPage({ viewport: { width: 1100, height: 620 } });
page.setDefaultTimeout(patience);

// Repeats a step until it succeeds, for keys that VS Code drops while it is busy. Each attempt
// may take longer than the last.
async function eventually(step: (limit: { timeout: number }) => unknown): Promise<void> {
  const deadline = Date.now() + patience;
  for (let timeout = 4000; ; timeout *= 2) {
    try {
      await step({ timeout: Math.min(timeout, patience) });
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(200);
  }
}

const problem = (text: string): Locator => page.locator(".markers-panel .monaco-list-row", { hasText: text }).first();
const squiggle = page.locator(".squiggly-error, .squiggly-warning, .squiggly-info").first();
const saved = (name: string): string => fs.readFileSync(path.join(folder, name), "utf8");

async function open(name: string): Promise<void> {
  await eventually(async (soon) => {
    await page.locator(".explorer-item", { hasText: name }).dblclick(soon);
    await page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor(soon);
  });
}

async function quickFix(title: string, picture?: string): Promise<void> {
  const action = page.locator(".action-widget .monaco-list-row.action", { hasText: title });
  await eventually(async (soon) => {
    await page.keyboard.press("Escape");
    await squiggle.click({ force: true, ...soon });
    await page.locator(".monaco-editor.focused").waitFor(soon);
    await sleep(500); // a cursor that has just moved would close the menu
    await page.keyboard.press("Control+.");
    await action.waitFor(soon);
  });
  if (picture) await page.screenshot({ path: picture });
  // The menu ignores the mouse until it has moved.
  await action.hover({ force: true });
  await action.hover({ force: true, position: { x: 40, y: 8 } });
  await action.click({ force: true });
  await squiggle.waitFor({ state: "detached" });
}

async function save(name: string, want: RegExp): Promise<void> {
  await page.keyboard.press("Control+s");
  await eventually(() => {
    assert.match(saved(name), want);
  });
}

try {
  await eventually(() => page.goto(`http://${address}/?folder=${encodeURIComponent(folder)}`));

  console.log("untrusted: the binary that the folder names is not used");
  await open("hosts.tf");
  await page.keyboard.press("Control+Shift+M");
  await problem("count-over-list").waitFor();

  console.log("trusted: it is, and it is missing");
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await page.locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust$/ }).click();
  await page.locator(".workspace-trust-editor", { hasText: "You trust this folder" }).waitFor();
  await page.locator(".notification-list-item", { hasText: "go install" }).waitFor();
  fs.writeFileSync(path.join(folder, ".vscode/settings.json"), "{}");
  await eventually(async (soon) => {
    await page.mouse.click(3, 450); // beside the dialog, which closes it
    await page.keyboard.press("Escape");
    await page.locator(".monaco-modal-editor-block").waitFor({ state: "detached", ...soon });
  });

  console.log("rename");
  await open("database.tf");
  for (const key of ["Control+Home", "End", "ArrowLeft", "ArrowLeft", "ArrowLeft"]) {
    await page.keyboard.press(key);
  }
  await page.keyboard.type("_db");
  await problem("main_db").waitFor();
  await quickFix("Add moved block", screenshot);
  await save("database.tf", /to += terraform_data\.main_db/);

  console.log("migrate");
  await open("hosts.tf");
  await squiggle.waitFor();
  await quickFix("Migrate");
  await save("hosts.tf", /for_each[^]*moved/);

  console.log("fix on save");
  await open("boot.tftpl");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("echo ${HOME:-/root}\n");
  await squiggle.waitFor();
  await save("boot.tftpl", /\$\$\{HOME/);
  console.log("all steps passed");
} catch (error) {
  console.error(await page.locator("body").innerText());
  if (screenshot) await page.screenshot({ path: screenshot });
  throw error;
} finally {
  await browser.close();
  if (server.pid !== undefined && server.exitCode === null) {
    process.kill(-server.pid);
    await once(server, "exit");
  }
}
