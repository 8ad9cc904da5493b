//! Batches of H and T.
//!
//! Several trees are worked on side by side as *rows*: a row has one value for each site.

use hbs_lanes::MAX_LANES;

use super::base::Scheduler;
use crate::hash::address::{Position, Site};

/// The way from a leaf to its root.
#[derive(Clone, Copy, Default)]
pub struct Opening<'a> {
    /// The site of the inner nodes.
    pub site: Site,
    /// The index of the leaf.
    pub index: u32,
    /// The siblings, from the leaf upward.
    pub path: &'a [u8],
}

impl Scheduler<'_> {
    /// The most sites that a row may have.
    pub(crate) fn max_width(&self) -> usize {
        self.wide.lanes()
    }

    /// Joins rows 2i and 2i + 1 into row i, whose nodes have `height` and the index `index(i)`.
    pub fn h_pairs(
        &mut self,
        sites: &[Site],
        height: u32,
        index: impl Fn(usize) -> u32,
        rows: &mut [u8],
    ) {
        let (n, width) = (self.n, sites.len());
        let (row, count) = (width * n, rows.len() / (2 * width * n));
        let (mut done, mut located) = (0, None);
        while done < count {
            let hash = self.node_hash(if width == 1 { count - done } else { MAX_LANES });
            // The wide kernel may leave a remainder to the serial one.
            if located != Some(core::ptr::from_mut(hash).addr()) {
                located = Some(core::ptr::from_mut(hash).addr());
                hash.locate(sites);
            }
            let batch = (hash.lanes() / width).min(count - done);
            for (i, children) in
                rows[2 * done * row..].chunks_exact(2 * row).take(batch).enumerate()
            {
                let position = Position::node(height, index(done + i));
                for j in 0..width {
                    let (left, right) = (&children[j * n..][..n], &children[row + j * n..][..n]);
                    hash.load(i * width + j, position, left, right);
                }
            }
            hash.h();
            hash.store(&mut rows[done * row..][..batch * row]);
            done += batch;
        }
    }

    /// T of any number of `values`, which it overwrites. The first of them gets the result. A
    /// construction of one lane takes at most 265.
    pub fn t(&mut self, at: impl Into<Site>, values: &mut [u8]) {
        self.compress(&[at.into()], values);
    }

    /// Compresses `rows` into the first: by T, or by an L-tree if the construction has no T.
    pub(crate) fn compress(&mut self, sites: &[Site], rows: &mut [u8]) {
        let row = sites.len() * self.n;
        let hash = self.node_hash(if sites.len() == 1 { 1 } else { MAX_LANES });
        if hash.compressor().is_none() {
            return self.ltree(sites, 0, 0, rows);
        }
        hash.locate(sites);
        let compressor = hash.compressor().expect("checked");
        compressor.absorb(0, sites.len(), rows);
        compressor.finish(rows.len() / row);
        hash.store(&mut rows[..row]);
    }

    /// `ltree` (RFC 8391, algorithm 8) reduces rows to the first, and an odd last row moves up as
    /// it is. The rows are at `height`, and the first has `index` there.
    pub(super) fn ltree(&mut self, sites: &[Site], height: u32, index: u32, rows: &mut [u8]) {
        let row = sites.len() * self.n;
        let (mut count, mut up) = (rows.len() / row, 0);
        while count > 1 {
            up += 1;
            self.h_pairs(
                sites,
                height + up,
                |i| (index >> up) + i as u32,
                &mut rows[..count * row],
            );
            if count % 2 == 1 {
                rows.copy_within((count - 1) * row..count * row, count / 2 * row);
            }
            count = count.div_ceil(2);
        }
    }

    /// Takes leaf i of `values` to its root along `opening(i)`. All paths are equally long.
    pub fn climb<'p>(&mut self, opening: &dyn Fn(usize) -> Opening<'p>, values: &mut [u8]) {
        let n = self.n;
        let (count, mut done) = (values.len() / n, 0);
        while done < count {
            let hash = self.node_hash(count - done);
            let batch = hash.lanes().min(count - done);
            let mut openings = [Opening::default(); MAX_LANES];
            let mut sites = [Site::default(); MAX_LANES];
            for lane in 0..batch {
                openings[lane] = opening(done + lane);
                sites[lane] = openings[lane].site;
            }
            let alike = sites[..batch].iter().all(|site| *site == sites[0]);
            hash.locate(&sites[..if alike { 1 } else { batch }]);
            let values = &mut values[done * n..][..batch * n];
            for z in 0..openings[0].path.len() / n {
                for (lane, value) in values.chunks_exact(n).enumerate() {
                    let Opening { index, path, .. } = openings[lane];
                    // Indexing spares a branch that cannot be predicted.
                    let (pair, side) = ([value, &path[z * n..][..n]], (index >> z & 1) as usize);
                    let position = Position::node(z as u32 + 1, index >> z >> 1);
                    hash.load(lane, position, pair[side], pair[1 - side]);
                }
                hash.h();
                hash.store(values);
            }
            done += batch;
        }
    }
}
