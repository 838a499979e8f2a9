//! What a method has to work with.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use fusee::Cancel;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::mpsc::UnboundedSender;

use crate::snapshot::Snapshot;
use crate::{Workspace, methods};

/// Its text is shown to the user.
pub type Refusal = Box<dyn std::error::Error + Send + Sync>;
pub type Outcome<T> = Result<T, Refusal>;

pub struct Outgoing {
    pub text: String,
    /// The call whose last word this is.
    pub ends: Option<u64>,
}

pub struct Call {
    id: u64,
    pub(crate) workspace: Arc<Workspace>,
    /// The folder with the edits that had been made when the call came.
    pub files: Snapshot,
    /// Set if the page cancels the call, or goes away.
    pub cancel: Cancel,
    messages: Mutex<mpsc::Receiver<Value>>,
    outbox: UnboundedSender<Outgoing>,
}

impl Call {
    pub(crate) fn new(
        id: u64,
        workspace: Arc<Workspace>,
        files: Snapshot,
        cancel: Cancel,
        messages: mpsc::Receiver<Value>,
        outbox: UnboundedSender<Outgoing>,
    ) -> Self {
        Self { id, workspace, files, cancel, messages: Mutex::new(messages), outbox }
    }

    pub fn carry_out(self, method: &str, params: &RawValue) {
        let outcome = fusee::contain_panic(|| methods::dispatch(&self, method, params));
        match outcome.unwrap_or_else(|reason| Err(reason.into())) {
            Ok(result) => self.post("result", &result, true),
            Err(refusal) => self.post("error", &json(&refusal.to_string()), true),
        }
    }

    pub fn emit(&self, event: &impl Serialize) {
        self.post("event", &json(event), false);
    }

    /// Waits for the page's next message to this call. There is none once the call is cancelled.
    pub fn receive<Message: DeserializeOwned>(&self) -> Outcome<Option<Message>> {
        let message = self.messages.lock().expect("receiving does not panic").recv().ok();
        Ok(message.map(serde_json::from_value).transpose()?)
    }

    /// Waits that long or until any message comes, and tells whether the call is to go on.
    pub fn pause(&self, duration: Duration) -> bool {
        let waited = self.messages.lock().expect("receiving does not panic").recv_timeout(duration);
        waited != Err(mpsc::RecvTimeoutError::Disconnected)
    }

    fn post(&self, key: &str, json: &str, is_last: bool) {
        let text = format!(r#"{{"id":{},"{key}":{json}}}"#, self.id);
        // Nobody listens if the page has gone.
        let _ = self.outbox.send(Outgoing { text, ends: is_last.then_some(self.id) });
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data can be serialised")
}
