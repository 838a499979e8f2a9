//! The language service behind the Language Server Protocol.

mod buffers;
mod diagnostics;
mod positions;
mod requests;

use std::io;

use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use serde_json::{Value, json};

use crate::buffers::Buffers;
use crate::diagnostics::Examiner;

/// Speaks on the standard input and output, until the editor says `exit` or goes away.
pub fn serve() -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start().map_err(io::Error::other)?;
    let about = json!({"name": "fusee", "version": env!("CARGO_PKG_VERSION")});
    let answer = json!({"capabilities": requests::capabilities(), "serverInfo": about});
    connection.initialize_finish(id, answer).map_err(io::Error::other)?;
    let is_orderly = converse(&connection);
    drop(connection);
    threads.join()?;
    if is_orderly { Ok(()) } else { Err(io::Error::other("the editor has left without a shutdown")) }
}

/// Tells whether there was a shutdown.
fn converse(connection: &Connection) -> bool {
    // Nobody listens if the editor has gone.
    let send = |message: Message| drop(connection.sender.send(message));
    let (mut buffers, mut is_shut_down) = (Buffers::default(), false);
    std::thread::scope(|scope| {
        let mut examiner = Examiner::start(scope, &send);
        for message in &connection.receiver {
            match message {
                Message::Request(request) if is_shut_down => {
                    let reason = "the server has been shut down".into();
                    send(Response::new_err(request.id, ErrorCode::InvalidRequest as i32, reason).into());
                }
                Message::Request(request) if request.method == "shutdown" => {
                    is_shut_down = true;
                    send(Response::new_ok(request.id, Value::Null).into());
                }
                Message::Request(request) => send(requests::answer(request, &buffers).into()),
                Message::Notification(notification) if notification.method == "exit" => break,
                Message::Notification(notification) => {
                    if follow(&notification, &mut buffers).is_some() {
                        examiner.examine(buffers.clone());
                    }
                }
                Message::Response(_) => {}
            }
        }
    });
    is_shut_down
}

/// Gives nothing if no file has changed.
fn follow(Notification { method, params }: &Notification, buffers: &mut Buffers) -> Option<()> {
    let document = &params["textDocument"];
    let (uri, version) = (document["uri"].as_str(), document["version"].as_i64());
    match method.as_str() {
        "textDocument/didOpen" => buffers.set(uri?, document["text"].as_str()?, version),
        "textDocument/didChange" => {
            buffers.set(uri?, params["contentChanges"].as_array()?.last()?["text"].as_str()?, version)
        }
        "textDocument/didClose" => buffers.close(uri?),
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => Some(()),
        _ => None,
    }
}
