//! Tells when the files of a check have changed.

use std::thread;
use std::time::Duration;

use fusee::{Cancel, Recorder};

/// Asking works on network drives too, which send no notices, and a check has few files.
const PAUSE: Duration = Duration::from_millis(100);

/// Returns when a file has changed and is at rest again, when `has_news` says so, or when `stop` is cancelled.
pub fn wait(recorder: &Recorder, has_news: impl Fn() -> bool, stop: &Cancel) {
    let stamp = |path: std::path::PathBuf| path.metadata().ok().map(|found| (found.modified().ok(), found.len()));
    let (mut stamps, mut is_suspect) = (Vec::new(), true);
    while !stop.is_cancelled() && !has_news() {
        thread::sleep(PAUSE);
        let now: Vec<_> = recorder.asked().into_iter().map(stamp).collect();
        if now != stamps {
            (stamps, is_suspect) = (now, true);
        } else if std::mem::take(&mut is_suspect) && recorder.is_outdated() {
            return;
        }
    }
}
