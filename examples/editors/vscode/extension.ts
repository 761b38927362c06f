// Starts `pwc lsp` for the open folders. The server asks for the watching of files itself.

import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

// Macros, data files and pwc.toml count too, so that their unsaved edits are seen.
const pattern = "**/*.{pbc,xml,properties,toml,rb,erb,pat,yml,yaml,json,csv}";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("pwc").get("path", "pwc");

  client = new LanguageClient(
    "pwc",
    "pwc",
    { command, args: ["lsp"] },
    {
      documentSelector: [
        { scheme: "file", pattern },
        { scheme: "untitled", language: "pbc" },
      ],
    },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
