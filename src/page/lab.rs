//! Comparisons and sweeps, laid out.

use astragal_campaign::lab::Finding;

use super::Page;

impl Page {
    pub(super) fn finding(&mut self, finding: &Finding) {
        match *finding {}
    }
}
