//! What every request shares: the campaign, and the ways to read it, ask about it and change it.

use std::net::IpAddr;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use astragal_campaign::forecast::Method;
use astragal_campaign::grammar::Command;
use astragal_campaign::{Answer, Campaign, answer};
use astragal_rules::{Result, ensure, fault};
use axum::http::StatusCode;
use tokio::sync::{Semaphore, watch};
use tokio::task::AbortHandle;

use crate::guard::Token;
use crate::order::Order;
use crate::owed::Waiting;
use crate::play::Receipts;
use crate::players::Seat;
use crate::server::Setup;
use crate::trouble::{Served, Trouble};

/// How many forecasts may be worked out at once, how long one waits for its turn, and how large it may be.
const FORECASTS: usize = 2;
const PATIENCE: Duration = Duration::from_secs(20);
const MOST_TRIALS: u64 = 200_000;

#[derive(Clone)]
pub struct Table(Arc<Shared>);

pub struct Shared {
    pub(crate) token: Token,
    pub(crate) ticket: Mutex<Option<Token>>,
    pub(crate) seats: Mutex<Vec<Seat>>,
    pub(crate) sharing: Mutex<Option<(IpAddr, AbortHandle)>>,
    pub(crate) waiting: Mutex<Option<Waiting>>,
    pub(crate) folder: PathBuf,
    pub(crate) found: Vec<PathBuf>,
    pub(crate) port: u16,
    pub(crate) in_words: fn(&Answer) -> String,
    pub(crate) receipts: Mutex<Receipts>,
    pub(crate) changes: watch::Sender<()>,
    announced: AtomicI64,
    /// Whether there is a campaign, which can be told without waiting for it.
    is_open: AtomicBool,
    campaign: Mutex<Option<Campaign>>,
    forecasts: Arc<Semaphore>,
}

impl Deref for Table {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// A panic leaves nothing half done, since the campaign changes only by whole transactions.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does slow work away from the thread that serves everyone.
pub(crate) async fn aside<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Served<T> {
    let failed = |_| Trouble::new(StatusCode::INTERNAL_SERVER_ERROR, "Astragal failed at that, and changed nothing");
    Ok(tokio::task::spawn_blocking(work).await.map_err(failed)??)
}

impl Table {
    pub(crate) fn new(setup: Setup, port: u16) -> Self {
        Self(Arc::new(Shared {
            token: Token::new(),
            ticket: Mutex::default(),
            seats: Mutex::default(),
            sharing: Mutex::default(),
            waiting: Mutex::default(),
            folder: setup.folder,
            found: setup.found,
            port,
            is_open: setup.campaign.is_some().into(),
            in_words: setup.in_words,
            receipts: Mutex::default(),
            changes: watch::Sender::new(()),
            announced: AtomicI64::new(0),
            campaign: Mutex::new(setup.campaign),
            forecasts: Semaphore::new(FORECASTS).into(),
        }))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.is_open.load(Ordering::Relaxed)
    }

    /// Takes up a campaign, unless there is one.
    pub(crate) fn open(&self, begin: impl FnOnce() -> Result<Campaign>) -> Result<()> {
        let mut open = lock(&self.campaign);
        if open.is_none() {
            *open = Some(begin()?);
            self.is_open.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Has the campaign to itself for some work, which should be quick.
    pub(crate) async fn hold<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Campaign) -> Result<T> + Send + 'static,
    ) -> Served<T> {
        let table = self.clone();
        aside(move || {
            let mut open = lock(&table.campaign);
            let campaign = open.as_mut().ok_or_else(|| fault!("no campaign is open yet; start one at the table"))?;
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
        aside(move || {
            // The turn lasts as long as the work, even if whoever asked has gone.
            let _turn = turn;
            answer(line, typed, &mut copy, &mut order)
        })
        .await
    }

    /// Announces the journal's newest entry, unless that has been done.
    pub(crate) fn notice(&self, newest: i64) {
        if self.announced.fetch_max(newest, Ordering::Relaxed) < newest {
            self.announce();
        }
    }

    /// Tells every open page to look again.
    pub(crate) fn announce(&self) {
        self.changes.send_replace(());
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
