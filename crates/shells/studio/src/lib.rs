//! Serves the studio: its pages, and one socket over which they call the library on the files of a folder.

mod call;
mod drafts;
mod folder;
mod methods;
mod pages;
mod routes;
mod snapshot;
mod socket;

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::sync::watch;

use crate::drafts::Drafts;
use crate::folder::Folder;

/// The browser keeps the theme, the tabs and unconfirmed edits by port, so the same one is used while it is free.
const USUAL_PORT: u16 = 3873;

/// Each with its path in the folder of examples.
pub const EXAMPLE_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// What all the connections share.
pub(crate) struct Workspace {
    folder: Folder,
    drafts: Drafts,
    /// The files that the library has read, whatever their names. A change in any can change an answer.
    read: Mutex<BTreeSet<String>>,
    /// Signals that another page has taken the folder over. Two would mix their drafts.
    takeover: watch::Sender<()>,
}

pub struct Server {
    listener: TcpListener,
    workspace: Arc<Workspace>,
    token: String,
    /// The file to show first.
    file: String,
}

impl Server {
    /// For a file, it opens the folder that this lies in.
    pub fn open(path: &Path, port: Option<u16>) -> io::Result<Self> {
        if pages::get("index.html").is_none() {
            return Err(io::Error::other(
                "this program was built without the studio; install Node.js 20 or later with npm, and build it again",
            ));
        }
        let named = |error: io::Error| io::Error::other(format!("cannot open {}: {error}", path.display()));
        let path = dunce::canonicalize(path).map_err(named)?;
        let (root, file) = match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !path.is_dir() => (parent, name.to_string_lossy().into_owned()),
            _ => (path.as_path(), String::new()),
        };
        let folder = Folder::new(root.into());
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match (listen(port.unwrap_or(USUAL_PORT)), port) {
            (Err(error), None) if error.kind() == ErrorKind::AddrInUse => listen(0)?,
            (Err(error), Some(port)) => return Err(io::Error::other(format!("cannot use port {port}: {error}"))),
            (listener, _) => listener?,
        };
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        let (read, takeover) = Default::default();
        let workspace = Arc::new(Workspace { drafts: Drafts::load(&folder), folder, read, takeover });
        Ok(Self { listener, workspace, token, file })
    }

    /// Whoever knows it can read and write the folder.
    pub fn url(&self) -> io::Result<String> {
        let address = format!("http://{}/{}/", self.listener.local_addr()?, self.token);
        Ok(match self.file.as_str() {
            "" => address,
            file => format!("{address}#{}", utf8_percent_encode(file, NON_ALPHANUMERIC)),
        })
    }

    pub fn folder(&self) -> &Path {
        self.workspace.folder.root()
    }

    /// Goes on until the process ends.
    pub fn serve(self) -> io::Result<()> {
        let routes = routes::routes(self.workspace, self.token, self.listener.local_addr()?.port());
        self.listener.set_nonblocking(true)?;
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(fusee::STACK_BYTES).build()?;
        runtime.block_on(async {
            let listener =
                axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(self.listener)?, |stream| {
                    // An event and its result are two small writes, and the second must not wait.
                    let _ = stream.set_nodelay(true);
                });
            axum::serve(listener, routes).await
        })
    }
}
