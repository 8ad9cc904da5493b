//! The trees and one-time keys of one secret key.

use super::scheme::Stateful;
use crate::hash::address::Site;
use crate::hash::engine::Builder;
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
        self.scheme.build(self.secret_key, self.compute, site, &mut keep_result);
        result.expect("an engine runs its job")
    }

    /// Signs `value` with the one-time key at `site`, into its place in `signature`.
    pub fn sign_once(&self, site: Site, value: &[u8], signature: &mut [u8]) {
        let wots = self.scheme.tree(site.layer).wots;
        let chains = &mut signature[self.scheme.part(site.layer).one_time];
        self.build(site, |builder| wots.sign(builder.scheduler, site, value, chains));
    }
}
