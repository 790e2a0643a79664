//! What every request shares: the campaign, and the ways to read it, ask about it and change it.

use std::net::IpAddr;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use astragal_campaign::forecast::Method;
use astragal_campaign::grammar::Command;
use astragal_campaign::plan::Watch;
use astragal_campaign::{Answer, Campaign, answer};
use astragal_rules::{Result, ensure, fault};
use axum::http::StatusCode;
use tokio::sync::{Semaphore, watch};
use tokio::task::AbortHandle;

use crate::guard::Token;
use crate::order::Order;
use crate::owed::Waiting;
use crate::play::Receipts;
use crate::seats::Seat;
use crate::server::Setup;
use crate::trouble::{Served, Trouble};

/// How many forecasts may be worked out at once, how long one waits for its turn, and how large it may be.
const FORECASTS: usize = 2;
const PATIENCE: Duration = Duration::from_secs(20);
const MOST_TRIALS: u64 = 200_000;

#[derive(Clone)]
pub struct Table(Arc<Shared>);

pub struct Shared {
    pub token: Token,
    pub ticket: Mutex<Option<Token>>,
    pub seats: Mutex<Vec<Seat>>,
    pub sharing: Mutex<Option<(IpAddr, AbortHandle)>>,
    pub waiting: Mutex<Vec<Waiting>>,
    pub folder: PathBuf,
    pub found: Vec<PathBuf>,
    pub port: u16,
    pub in_words: fn(&Answer) -> String,
    pub receipts: Mutex<Receipts>,
    pub changes: watch::Sender<()>,
    announced: AtomicI64,
    /// Whether there is a campaign, which can be told without waiting for it.
    is_open: AtomicBool,
    pub campaign: Mutex<Option<Campaign>>,
    pub file: Mutex<Option<PathBuf>>,
    forecasts: Arc<Semaphore>,
}

impl Deref for Table {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// A panic leaves nothing half done, since the campaign changes only by whole transactions.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does slow work away from the thread that serves everyone.
pub async fn aside<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Served<T> {
    let failed = |_| Trouble::new(StatusCode::INTERNAL_SERVER_ERROR, "Astragal failed at that, and changed nothing");
    Ok(tokio::task::spawn_blocking(work).await.map_err(failed)??)
}

impl Table {
    pub fn new(setup: Setup, port: u16) -> Result<Self> {
        let table = Self(Arc::new(Shared {
            token: Token::new(),
            ticket: Mutex::default(),
            seats: Mutex::default(),
            sharing: Mutex::default(),
            waiting: Mutex::default(),
            folder: setup.folder,
            found: setup.found,
            port,
            is_open: AtomicBool::new(false),
            in_words: setup.in_words,
            receipts: Mutex::default(),
            changes: watch::Sender::new(()),
            announced: AtomicI64::new(0),
            campaign: Mutex::default(),
            file: Mutex::default(),
            forecasts: Semaphore::new(FORECASTS).into(),
        }));
        setup.campaign.map(|campaign| table.open(|| Ok((campaign, setup.file)))).transpose()?;
        Ok(table)
    }

    pub fn is_open(&self) -> bool {
        self.is_open.load(Ordering::Relaxed)
    }

    /// Takes up a campaign, and the file that it is in, unless there is one.
    pub fn open(&self, begin: impl FnOnce() -> Result<(Campaign, Option<PathBuf>)>) -> Result<()> {
        let mut open = lock(&self.campaign);
        if !self.is_open() {
            let (mut campaign, file) = begin()?;
            self.reseat(&mut campaign)?;
            (*open, *lock(&self.file)) = (Some(campaign), file);
            self.is_open.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Has the campaign to itself for some work, which should be quick.
    pub async fn hold<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Campaign) -> Result<T> + Send + 'static,
    ) -> Served<T> {
        let table = self.clone();
        aside(move || {
            let mut open = lock(&table.campaign);
            let campaign = match (&mut *open, &*lock(&table.file)) {
                (Some(campaign), _) => campaign,
                (shut, Some(file)) => shut.insert(Campaign::open(file)?),
                (None, None) => return Err(fault!("no campaign is open yet; start one at the table")),
            };
            campaign.refresh()?;
            work(campaign)
        })
        .await
    }

    /// Looks at the campaign as it is now.
    pub async fn read<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Campaign) -> Result<T> + Send + 'static,
    ) -> Served<T> {
        self.hold(|campaign| look(campaign)).await
    }

    /// Answers a line and changes nothing. A forecast is worked out on a copy, so that play never waits for it.
    pub async fn ask(&self, mut order: Order) -> Served<Answer> {
        let (line, typed) = order.line()?;
        match &line.command {
            Some(Command::Log(_) | Command::Trade(_) | Command::Files(_) | Command::Show { .. } | Command::Why(_)) => {
                return self.hold(move |campaign| answer(line, typed, campaign, &mut order)).await;
            }
            Some(Command::Odds(odds)) => modest(odds)?,
            _ => {}
        }
        let turn = tokio::time::timeout(PATIENCE, self.forecasts.clone().acquire_owned()).await;
        let busy = |_| Trouble::new(StatusCode::TOO_MANY_REQUESTS, "other forecasts are still running; try again");
        let (turn, mut copy) = (turn.map_err(busy)?, self.read(Campaign::rehearsal).await?);
        order.watch = Watch::default();
        let _asker = Asker(order.watch.clone());
        aside(move || {
            // The turn lasts until the work has stopped.
            let _turn = turn;
            answer(line, typed, &mut copy, &mut order)
        })
        .await
    }

    /// Announces the journal's newest entry, unless that has been done.
    pub fn notice(&self, campaign: &mut Campaign) -> Result<()> {
        let newest = campaign.newest()?;
        if self.announced.swap(newest, Ordering::Relaxed) != newest {
            // Seats that cannot be written just now are seen to at the next change, and must not fail this one.
            let _ = self.reseat(campaign);
            self.announce();
        }
        Ok(())
    }

    /// Tells every open page to look again.
    pub fn announce(&self) {
        self.changes.send_replace(());
    }
}

/// Stops a forecast once nobody waits for it. A request is dropped when its browser goes away, or asks something else.
struct Asker(Watch);

impl Drop for Asker {
    fn drop(&mut self) {
        self.0.stop();
    }
}

fn modest(odds: &astragal_campaign::lab::Odds) -> Result<()> {
    ensure!(
        odds.trials.is_none_or(|trials| trials <= MOST_TRIALS),
        "the table simulates at most {MOST_TRIALS} trials; ask for fewer, or ask in a terminal"
    );
    ensure!(
        odds.threads.is_none() && odds.method != Some(Method::Exact),
        "the table is exact wherever that is quick; leave out --threads and --method exact, or ask in a terminal"
    );
    Ok(())
}
