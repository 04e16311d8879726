// Starts `tfsteady lsp`. Everything that the user sees comes from that server.

import * as path from "node:path";
import * as vscode from "vscode";
import { CodeAction, CodeActionRequest, LanguageClient } from "vscode-languageclient/node";
import which from "which";

const install = "go install github.com/tfsteady/tfsteady/cmd/tfsteady@latest";

// Files are chosen by name, since their language depends on which other extensions there are.
// The first of these to be opened starts the server, which is then told of other templates too.
const ownFiles = byName("**/*.{tf,tofu,tfvars,tftpl}", "**/*.{tf,tofu,tfvars}.json", "**/{terragrunt,root,.tfsteady}.hcl");
const documentSelector = [...ownFiles, ...byName("**/*.{hcl,tpl,tmpl,template,sh,ps1}", "**/*.{tftpl,tpl,tmpl}.*")];

function byName(...patterns: string[]): { scheme: string; pattern: string }[] {
  return patterns.map((pattern) => ({ scheme: "file", pattern }));
}

let client: LanguageClient | undefined;
// Restarts take turns, so that two never leave two servers running.
let turn = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("tfsteady");
  let needed = false;
  const restart = (): void => {
    if (!needed) {
      return;
    }
    turn = turn
      .then(async () => {
        await stop();
        await start(output);
      })
      .catch((error: unknown) => {
        output.appendLine(String(error));
      });
  };
  const opened = (document: vscode.TextDocument): void => {
    if (!needed && vscode.languages.match(ownFiles, document) > 0) {
      needed = true;
      restart();
    }
  };
  context.subscriptions.push(
    output,
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.commands.registerCommand("tfsteady.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("tfsteady.path") || event.affectsConfiguration("tfsteady.base")) {
        restart();
      }
    }),
    vscode.workspace.onWillSaveTextDocument((event) => {
      const wanted = vscode.workspace.getConfiguration("tfsteady", event.document).get<boolean>("fixOnSave");
      if (wanted && event.reason === vscode.TextDocumentSaveReason.Manual) {
        event.waitUntil(safeFixes(event.document));
      }
    }),
  );
  vscode.workspace.textDocuments.forEach(opened);
}

export async function deactivate(): Promise<void> {
  await turn;
  await stop();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.dispose().catch(() => undefined); // it may have failed to start, or ended by itself
}

async function start(outputChannel: vscode.OutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("tfsteady");
  const name = settings.get<string>("path") || "tfsteady";
  const command = await locate(name);
  if (command === null) {
    void tellMissing(name);
    return;
  }
  client = new LanguageClient(
    "tfsteady",
    { command, args: ["lsp"] },
    {
      documentSelector,
      outputChannel,
      initializationOptions: { base: settings.get<string>("base"), untrusted: !vscode.workspace.isTrusted },
    },
  );
  await client.start();
}

// Returns the binary's absolute path, or null. In an untrusted workspace VS Code gives only the
// user's own setting, and even that is not looked for in the workspace.
async function locate(name: string): Promise<string | null> {
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!path.isAbsolute(name) && path.basename(name) !== name) {
    if (folder === undefined || !vscode.workspace.isTrusted) {
      return null;
    }
    name = path.join(folder.uri.fsPath, name);
  }
  const found = await which(name, { nothrow: true });
  return found !== null && path.isAbsolute(found) ? found : null;
}

async function tellMissing(name: string): Promise<void> {
  const [copy, set] = ["Copy Install Command", "Set Path"];
  const choice = await vscode.window.showErrorMessage(
    `The program "${name}" was not found. Install it with "${install}" and run "tfsteady: Restart Server", or set tfsteady.path.`,
    copy,
    set,
  );
  if (choice === copy) {
    await vscode.env.clipboard.writeText(install);
  } else if (choice === set) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "tfsteady.path");
  }
}

// Asks this server alone: editor.codeActionsOnSave would ask every extension.
async function safeFixes(document: vscode.TextDocument): Promise<vscode.TextEdit[]> {
  const server = client;
  if (!server?.isRunning() || vscode.languages.match(documentSelector, document) === 0) {
    return [];
  }
  const top = { line: 0, character: 0 };
  const [action] =
    (await server.sendRequest(CodeActionRequest.type, {
      textDocument: server.code2ProtocolConverter.asTextDocumentIdentifier(document),
      range: { start: top, end: top },
      context: { diagnostics: [], only: ["source.fixAll"] },
    })) ?? [];
  if (!CodeAction.is(action) || action.edit === undefined) {
    return [];
  }
  return (await server.protocol2CodeConverter.asWorkspaceEdit(action.edit)).get(document.uri);
}
