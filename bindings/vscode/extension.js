// Starts `pdlvm lsp` when a PDLL file is opened. The server does all the rest.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = (context) => {
  const settings = workspace.getConfiguration("pdlvm");
  const watcher = workspace.createFileSystemWatcher("**/*.{pdll,dialect,td}");
  context.subscriptions.push(watcher);
  client = new LanguageClient(
    "pdlvm",
    { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "pdll" })),
      synchronize: { fileEvents: watcher },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
