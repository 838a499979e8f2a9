//! The verbs that go on until they are stopped.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use fusee_studio::Server;

const BAD_INPUT: u8 = 2;

#[derive(Subcommand)]
pub enum Service {
    /// Draw, simulate and verify in the browser
    Studio(Studio),
    /// Be the language server of an editor, on the standard input and output
    Lsp {
        /// Changes nothing; some editors pass it
        #[arg(long)]
        stdio: bool,
    },
}

#[derive(Args)]
pub struct Studio {
    /// A folder, or a file in the folder to open
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    /// Listen on this port of the loopback interface; 0 takes any [default: 3873, if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl Service {
    pub fn serve(&self) -> ExitCode {
        let ended = match self {
            Self::Studio(studio) => studio.serve(),
            Self::Lsp { .. } => fusee_lsp::serve(),
        };
        let Err(error) = ended else { return ExitCode::SUCCESS };
        let _ = writeln!(io::stderr(), "error: {error}");
        BAD_INPUT.into()
    }
}

impl Studio {
    fn serve(&self) -> io::Result<()> {
        let server = Server::open(&self.path, self.port)?;
        let url = server.url()?;
        writeln!(io::stdout(), "{url}")?;
        if io::IsTerminal::is_terminal(&io::stderr()) {
            writeln!(
                io::stderr(),
                "The studio has {} open at that address. Ctrl-C stops it.",
                server.folder().display()
            )?;
        }
        if !self.no_browser && open::that_detached(&url).is_err() {
            writeln!(io::stderr(), "No browser could be started, so open the address yourself.")?;
        }
        server.serve()
    }
}
