//! Headless Chromium, driven over WebDriver. Whatever looks for an element waits for it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(40);
const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Browser {
    driver: Child,
    session: String,
    /// Where the driver and Chromium keep what they would leave in the system's temporary folder.
    _scratch: tempfile::TempDir,
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0")
}

impl Browser {
    /// A browser of its own at a link. Without Chromium it says so and gives none, unless `ASTRAGAL_NEEDS_BROWSER` is set.
    pub fn open(link: &str) -> Option<Self> {
        let started = Self::start();
        if let Err(why) = &started {
            assert!(std::env::var_os("ASTRAGAL_NEEDS_BROWSER").is_none(), "no browser: {why}");
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            // Written past the test runner, which keeps `eprintln!` from a test that passes.
            let _ = writeln!(std::io::stderr(), "left out {test}: it needs chromium and chromedriver ({why})");
        }
        started.ok().inspect(|browser| browser.go(link))
    }

    fn start() -> Result<Self, String> {
        let scratch = tempfile::tempdir().map_err(|why| why.to_string())?;
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("TMPDIR", scratch.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let driver = command.spawn().map_err(|why| why.to_string())?;
        let mut browser = Self { driver, session: String::new(), _scratch: scratch };
        let mut said = BufReader::new(browser.driver.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port =
            said.find_map(|line| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned()));
        browser.session = format!("http://127.0.0.1:{}/session", port.ok_or("chromedriver did not start")?);
        // Chromium will not start as root inside its sandbox.
        let flags: Vec<_> =
            FLAGS.into_iter().chain(["--window-size=1366,900"]).chain(is_root().then_some("--no-sandbox")).collect();
        let wanted = json!({ "goog:chromeOptions": { "args": flags }, "goog:loggingPrefs": { "browser": "SEVERE" } });
        let session = browser.call("", json!({ "capabilities": { "alwaysMatch": wanted } }))?;
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        Ok(browser)
    }

    fn call(&self, path: &str, body: Value) -> Result<Value, String> {
        let mut reply = super::agent()
            .post(format!("{}{path}", self.session))
            .send(body.to_string())
            .map_err(|why| why.to_string())?;
        let value = serde_json::from_str::<Value>(&reply.body_mut().read_to_string().unwrap()).unwrap()["value"].take();
        if reply.status().is_success() { Ok(value) } else { Err(value["message"].to_string()) }
    }

    #[track_caller]
    fn until<T>(&self, what: &str, attempt: impl Fn() -> Result<T, String>) -> T {
        let began = Instant::now();
        loop {
            match attempt() {
                Ok(done) => return done,
                Err(why) => {
                    assert!(began.elapsed() < PATIENCE, "{what}: {why}\n\nThe page says:\n{}", self.text("body"))
                }
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// The WebDriver path of the first element that a CSS selector finds and that has some text in it.
    fn find(&self, css: &str, text: &str) -> Result<String, String> {
        let script = "const found = [...document.querySelectorAll(arguments[0])].find(it => it.textContent.includes(arguments[1]));
            found?.scrollIntoView({ block: 'center' }); return found";
        let found = self.call("/execute/sync", json!({ "script": script, "args": [css, text] }))?;
        let id = found.as_object().and_then(|element| element.values().next()?.as_str());
        Ok(format!("/element/{}", id.ok_or("there is none")?))
    }

    pub fn go(&self, url: &str) {
        self.call("/url", json!({ "url": url })).unwrap();
    }

    /// The result of a script's `return`.
    pub fn run(&self, script: &str) -> Value {
        self.call("/execute/sync", json!({ "script": script, "args": [] })).unwrap()
    }

    /// The text of all that a selector finds, at once.
    pub fn text(&self, css: &str) -> String {
        let script = format!("return [...document.querySelectorAll({css:?})].map(it => it.innerText).join('\\n')");
        self.run(&script).as_str().unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn sees(&self, css: &str, text: &str) {
        self.until(&format!("{text:?} in {css}"), || self.find(css, text));
    }

    /// Clicks the first such element with that text, which may be empty. For an `option`, that chooses it.
    #[track_caller]
    pub fn click(&self, css: &str, text: &str) {
        self.until(&format!("clicking {css} {text:?}"), || self.call(&(self.find(css, text)? + "/click"), json!({})));
    }

    /// Types in place of what a field holds. `\n` is Enter, and for an upload the keys are a file's path.
    #[track_caller]
    pub fn fill(&self, css: &str, keys: &str) {
        self.until(&format!("filling in {css}"), || {
            let field = self.find(css, "")?;
            self.call(&format!("{field}/clear"), json!({}))?;
            self.call(&format!("{field}/value"), json!({ "text": keys }))
        });
    }

    /// What scripts have thrown and the content policy has refused.
    pub fn errors(&self) -> Vec<String> {
        let log = self.call("/se/log", json!({ "type": "browser" })).unwrap();
        let ours = log.as_array().unwrap().iter().filter(|line| line["source"] != "network");
        ours.map(|line| line["message"].to_string()).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session closes Chromium. There is nothing more to do if either has gone already.
        let _ = super::agent().delete(&self.session).call();
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
