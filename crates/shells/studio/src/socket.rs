//! One page's connection. It carries any number of calls at once, each on its own thread.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use fusee::Cancel;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::mpsc::unbounded_channel;

use crate::call::{Call, Outgoing};
use crate::snapshot::Snapshot;
use crate::{Workspace, methods};

/// The code with which a connection is closed for good.
const TAKEN_OVER: u16 = 4000;

#[derive(Deserialize)]
struct Incoming {
    id: u64,
    method: Option<String>,
    #[serde(default)]
    params: Box<RawValue>,
    #[serde(default)]
    cancel: bool,
    #[serde(default)]
    message: Value,
}

/// Dropping it ends the call.
struct Running {
    cancel: Cancel,
    inbox: mpsc::Sender<Value>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

pub async fn converse(mut socket: WebSocket, workspace: Arc<Workspace>) {
    let (outbox, mut outgoing) = unbounded_channel::<Outgoing>();
    let mut running: HashMap<u64, Running> = HashMap::new();
    let (mut takeover, mut has_folder) = (workspace.takeover.subscribe(), false);
    loop {
        let received = tokio::select! {
            biased;
            _ = takeover.changed(), if has_folder => {
                let _ = socket.send(Message::Close(Some(CloseFrame { code: TAKEN_OVER, reason: "".into() }))).await;
                return;
            }
            received = socket.recv() => received,
            Some(Outgoing { text, ends }) = outgoing.recv() => {
                ends.and_then(|id| running.remove(&id));
                if socket.send(text.into()).await.is_err() {
                    return;
                }
                continue;
            }
        };
        let Incoming { id, method, params, cancel, message } = match received {
            Some(Ok(Message::Text(text))) => match serde_json::from_str(&text) {
                Ok(incoming) => incoming,
                Err(_) => return,
            },
            Some(Ok(_)) => continue,
            _ => return,
        };
        match method {
            Some(method) => {
                if method == methods::WATCH {
                    workspace.takeover.send_replace(());
                    takeover.mark_unchanged();
                    has_folder = true;
                }
                let ((inbox, messages), cancel) = (mpsc::channel(), Cancel::default());
                let files = Snapshot::new(workspace.clone());
                let call = Call::new(id, workspace.clone(), files, cancel.clone(), messages, outbox.clone());
                running.insert(id, Running { cancel, inbox });
                if methods::is_in_order(&method) {
                    call.carry_out(&method, &params);
                } else {
                    tokio::task::spawn_blocking(move || call.carry_out(&method, &params));
                }
            }
            None if cancel => drop(running.remove(&id)),
            None => drop(running.get(&id).map(|call| call.inbox.send(message))),
        }
    }
}
