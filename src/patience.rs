//! A forecast that takes a while shows its progress, and Ctrl-C stops it with the answer so far.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use astragal_campaign::plan::{Door, Progress, Watch};
use astragal_rules::Result;
use indicatif::ProgressBar;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::desk::Terminal;

/// How long a forecast runs before its progress is shown, and between updates.
const GLANCE: Duration = Duration::from_millis(250);

/// Ctrl-C raises it. While it is raised there is no forecast to stop, so Ctrl-C ends the program.
static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let stop = Arc::<AtomicBool>::default();
    // If the system refuses, Ctrl-C ends the program as it always does.
    let _ = flag::register_conditional_default(SIGINT, stop.clone()).and_then(|_| flag::register(SIGINT, stop.clone()));
    stop
});

pub fn watched<T>(forecast: impl FnOnce(&mut dyn Door) -> T) -> T {
    STOP.store(false, Ordering::Relaxed);
    let (watch, (running, ended)) = (Watch::stopping_on(STOP.clone()), mpsc::channel());
    let answer = std::thread::scope(|scope| {
        let (_running, watch) = (running, &watch);
        scope.spawn(move || show_progress(watch, &ended));
        forecast(&mut Watched(watch.clone()))
    });
    watch.stop();
    answer
}

/// Draws on standard error, and only if that is a terminal.
fn show_progress(watch: &Watch, ended: &Receiver<()>) {
    let spinner = ProgressBar::new_spinner();
    while ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
        let done = match watch.progress() {
            Progress::Solving { states: 0 } => continue,
            Progress::Solving { states } => format!("Solving: {states} states so far"),
            Progress::Simulating { trials, of } => format!("Simulating: {trials} of {of} trials"),
        };
        spinner.set_message(format!("{done}. Ctrl-C stops with an estimate."));
        spinner.tick();
    }
    spinner.finish_and_clear();
}

struct Watched(Watch);

impl Door for Watched {
    fn watch(&mut self) -> Watch {
        self.0.clone()
    }

    fn read(&self, path: &Path) -> Result<String> {
        Terminal.read(path)
    }

    fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        Terminal.bytes(path)
    }

    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        Terminal.list(folder)
    }

    fn ask(&mut self, question: &str) -> Result<String> {
        Terminal.ask(question)
    }
}
