//! The verbs that are no request to the library.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, Subcommand};
use clap_complete::Shell;
use fusee_studio::{EXAMPLE_FILES, Server};

use crate::arguments::Arguments;
use crate::console::print;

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
    /// Stand in for UPPAAL's verifyta, with its arguments and its output
    Verifyta,
    /// Stand in for NuSMV, with its arguments and its output
    Nusmv,
    /// Copy the examples to a folder
    Examples {
        #[arg(default_value = "examples")]
        folder: PathBuf,
    },
    /// Print the script with which a shell completes these commands
    Completions { shell: Shell },
    /// Print the manual page, for `man`
    Manual,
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
    pub fn serve(&self) -> u8 {
        let ended = match self {
            Self::Studio(studio) => studio.serve(),
            Self::Lsp { .. } => fusee_lsp::serve(),
            Self::Verifyta | Self::Nusmv => Err(io::Error::other("this command takes none of Fusee's options")),
            Self::Examples { folder } => copy_examples(folder),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Arguments::command(), "fusee", &mut script);
                io::stdout().write_all(&script)
            }
            Self::Manual => manual().and_then(|page| io::stdout().write_all(&page)),
        };
        let Some(error) = ended.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) else { return 0 };
        let _ = writeln!(io::stderr(), "error: {error}");
        BAD_INPUT
    }
}

/// One that is there stays as it is.
fn copy_examples(folder: &Path) -> io::Result<()> {
    let missing = EXAMPLE_FILES.iter().map(|(name, bytes)| (folder.join(name), bytes));
    for (path, bytes) in missing.filter(|(path, _)| path.symlink_metadata().is_err()) {
        let written = fusee::writing::replace(&path, bytes);
        written.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))?;
    }
    print(&format!("The examples are in {}.\n", folder.display()))
}

/// One page, with a section for each command.
fn manual() -> io::Result<Vec<u8>> {
    let (command, mut page) = (Arguments::command(), Vec::new());
    clap_mangen::Man::new(command.clone().disable_help_subcommand(true)).render(&mut page)?;
    for verb in command.get_subcommands().filter(|verb| verb.get_arguments().next().is_some()) {
        let (man, mut section) = (clap_mangen::Man::new(verb.clone().bin_name(format!("fusee {verb}"))), Vec::new());
        man.render_synopsis_section(&mut section)?;
        man.render_options_section(&mut section)?;
        let section = String::from_utf8_lossy(&section).replace(".SH ", ".SS ");
        write!(page, ".SH \"FUSEE {}\"\n{section}", verb.get_name().to_uppercase())?;
    }
    Ok(page)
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
