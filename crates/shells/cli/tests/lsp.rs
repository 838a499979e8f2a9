//! Drives `fusee lsp` as an editor does.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

struct Editor {
    server: Child,
    answers: BufReader<ChildStdout>,
}

impl Editor {
    fn send(&mut self, message: Value) {
        let text = message.to_string();
        write!(self.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    fn receive(&mut self) -> Value {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.answers.read_line(&mut head).unwrap(), 0);
        }
        let mut body = vec![0; head.trim().trim_start_matches("Content-Length: ").parse().unwrap()];
        self.answers.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        self.receive()["result"].take()
    }
}

#[test]
fn an_editor_is_told_about_its_unsaved_text() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fusee"));
    let mut server = command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut editor = Editor { answers: BufReader::new(server.stdout.take().unwrap()), server };
    assert_eq!(editor.ask("initialize", json!({"capabilities": {}}))["capabilities"]["hoverProvider"], true);
    editor.notify("initialized", json!({}));

    let folder = tempfile::tempdir().unwrap();
    let uri = format!("file://{}/a%20b.smv", folder.path().display());
    let text = "MODULE main\r\nVAR on : boolean;\r\n/-- 😀 --/ INIT on & off";
    editor.notify("textDocument/didOpen", json!({"textDocument": {"uri": uri, "version": 1, "text": text}}));
    let published = editor.receive();
    assert_eq!(published["params"]["diagnostics"][0]["range"]["start"], json!({"line": 2, "character": 21}));

    let at = json!({"textDocument": {"uri": uri}, "position": {"line": 2, "character": 17}});
    let place = editor.ask("textDocument/definition", at.clone());
    assert_eq!((&place["uri"], &place["range"]["start"]), (&json!(uri), &json!({"line": 1, "character": 4})));
    assert_eq!(editor.ask("textDocument/hover", at.clone())["contents"]["value"], "(variable) on : boolean");
    assert_eq!(editor.ask("textDocument/completion", at.clone())["items"][0]["label"], "on");
    assert_eq!(editor.ask("textDocument/semanticTokens/full", at)["data"].as_array().unwrap()[..5], [0, 0, 6, 0, 0]);

    let changes = json!([{"text": text.replace("off", "on")}]);
    editor.notify(
        "textDocument/didChange",
        json!({"textDocument": {"uri": uri, "version": 2}, "contentChanges": changes}),
    );
    assert_eq!(editor.receive()["params"]["diagnostics"], json!([]));

    editor.ask("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}
