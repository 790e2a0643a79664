//! A folder to run the binary in.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use astragal_campaign::grammar::words;
use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// An empty folder with a copy of the examples and of the sample files.
pub struct Folder(pub tempfile::TempDir);

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

impl Folder {
    pub fn new(lines: &[&str]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        copy(&Path::new(ROOT).join("examples"), &folder.0.path().join("examples"));
        copy(&Path::new(ROOT).join("tests/cli/samples"), &folder.0.path().join("samples"));
        lines.iter().for_each(|line| drop(folder.json(line)));
        folder
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_astragal"));
        command.args(words(line).unwrap()).current_dir(&self.0).env_remove("ASTRAGAL_CAMPAIGN");
        command
    }

    pub fn run(&self, line: &str, input: &str) -> Output {
        let mut child =
            self.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        let output = self.run(&format!("--json {line}"), "");
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    pub fn text(&self, line: &str) -> String {
        let output = self.run(line, "");
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap().replace("\r\n", "\n")
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(file), bytes).unwrap();
    }

    pub fn error(&self, line: &str) -> String {
        let output = self.run(line, "");
        assert!(!output.status.success() && output.stdout.is_empty(), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }
}
