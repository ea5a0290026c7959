// Edits the example of docs/guides/editors.md through VS Code's own commands. See check.sh.
const assert = require("assert");
const fs = require("fs");
const vscode = require("vscode");

async function check() {
  const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, "try.pdll");
  const diagnostics = (count) =>
    new Promise((resolve) => {
      vscode.languages.onDidChangeDiagnostics(() => {
        const found = vscode.languages.getDiagnostics(uri);
        if (found.length === count) resolve(found);
      });
    });
  const ask = (provider, ...place) =>
    vscode.commands.executeCommand(`vscode.execute${provider}Provider`, uri, ...place);
  const warned = diagnostics(1);
  const editor = await vscode.window.showTextDocument(uri);
  const [warning] = await warned;
  assert.equal(editor.document.getText(warning.range), "arith.constnt");

  const use = new vscode.Position(5, 50);
  assert.match((await ask("Hover", use))[0].contents[0].value, /IsSmall\(a: Attr\)[^]*Holds for 0/);
  assert.equal((await ask("Definition", use))[0].range.start.line, 2);
  assert.equal((await ask("Reference", use)).length, 2);
  assert.deepEqual((await ask("DocumentSymbol")).map((each) => each.name), ["IsSmall", "Shrink"]);

  const { items } = await ask("CompletionItem", warning.range.end);
  const chosen = items.find((item) => item.label === "arith.constant");
  const mended = diagnostics(0);
  await editor.edit((edit) => {
    edit.replace(chosen.range, chosen.insertText);
    edit.insert(new vscode.Position(0, 0), '#include "other.pdll"\n'); // in the settings' -I folder
  });
  await mended;
}

exports.activate = () =>
  check()
    .then(() => "passed", (failure) => failure.stack)
    .then((verdict) => fs.writeFileSync(process.env.VERDICT, verdict));
