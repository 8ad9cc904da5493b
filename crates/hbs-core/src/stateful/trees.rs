//! The trees and one-time keys of one secret key.

use super::scheme::Stateful;
use crate::hash::address::Site;
use crate::hash::engine::{Builder, Engine};
use crate::parts::wots::Request;
use crate::system::compute::Compute;

/// A secret key, and the share of the machine that it may use.
#[derive(Clone, Copy)]
pub(super) struct Trees<'a> {
    pub scheme: &'a (dyn Stateful + 'static),
    pub secret_key: &'a [u8],
    pub compute: Compute,
}

impl Trees<'_> {
    /// Runs `job` with the kernels of the tree of `site`.
    pub fn build<T>(&self, site: Site, mut job: impl FnMut(&mut Builder<'_, '_>) -> T) -> T {
        let mut result = None;
        let mut keep_result = |builder: &mut Builder<'_, '_>| result = Some(job(builder));
        self.with_engine(site, |engine| engine.build(&mut keep_result));
        result.expect("an engine runs its job")
    }

    /// Makes one-time signatures by keys of one tree, each into its place in a whole signature.
    pub fn sign_once(&self, requests: &mut [Request<'_>]) {
        let site = requests[0].site;
        let wots = self.scheme.tree(site.layer).wots;
        let offset = self.scheme.part(site.layer).one_time.start;
        self.with_engine(site, |engine| {
            let engine = engine.for_chains(wots.len() * requests.len());
            engine.run(&mut |scheduler| wots.sign_many(scheduler, requests, offset));
        });
    }

    fn with_engine(&self, site: Site, mut job: impl FnMut(Engine<'_>)) {
        self.scheme.with_engine(self.secret_key, self.compute, site, &mut job);
    }
}
