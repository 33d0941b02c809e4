//! How much results count when several come from the same opening.

use std::collections::HashMap;
use std::hash::Hash;

/// Scores by opening, from which their correlation within an opening is measured.
///
/// ```
/// use berolina_stats::Clusters;
///
/// // Each opening always ends the same way, so six scores say as much as two.
/// let mut scores = Clusters::default();
/// [("e4", 1.0), ("d4", 0.5)].repeat(3).into_iter().for_each(|(key, it)| scores.add(Some(key), it));
/// assert_eq!(scores.weight(), 2.0 / 6.0);
/// ```
#[derive(Clone, Debug)]
pub struct Clusters<K> {
    /// The number and the sum of each cluster's scores.
    by_key: HashMap<K, (f64, f64)>,
    clusters: u64,
    count: f64,
    sum: f64,
    squares: f64,
    sizes_squared: f64,
    /// The part of `squares` that the clusters' means explain.
    explained: f64,
}

impl<K> Default for Clusters<K> {
    fn default() -> Self {
        let (by_key, clusters, [count, sum, squares, sizes_squared, explained]) =
            Default::default();
        Self { by_key, clusters, count, sum, squares, sizes_squared, explained }
    }
}

impl<K: Hash + Eq> Clusters<K> {
    /// Adds a score. One without a key is a cluster of its own.
    pub fn add(&mut self, key: Option<K>, score: f64) {
        let mut alone = (0.0, 0.0);
        let (size, sum) = key.map_or(&mut alone, |key| self.by_key.entry(key).or_default());
        self.clusters += u64::from(*size == 0.0);
        self.sizes_squared += 2.0 * *size + 1.0;
        self.explained -= *sum * *sum / size.max(1.0);
        (*size, *sum) = (*size + 1.0, *sum + score);
        self.explained += *sum * *sum / *size;
        self.count += 1.0;
        self.sum += score;
        self.squares += score * score;
    }

    /// What each score is worth beside an independent one: the inverse of Kish's design effect.
    /// It is exactly 1 if no two scores share a cluster.
    pub fn weight(&self) -> f64 {
        if self.sizes_squared == self.count {
            return 1.0;
        }
        // A few clusters can agree by chance, so one of them is taken to be wholly correlated.
        let measured = self.correlation();
        let correlation = measured + (1.0 - measured) / self.clusters as f64;
        1.0 / (1.0 + (self.sizes_squared / self.count - 1.0) * correlation)
    }

    /// The intraclass correlation, by analysis of variance. Where it cannot be measured it is 1.
    fn correlation(&self) -> f64 {
        let (clusters, count) = (self.clusters as f64, self.count);
        let within = (self.squares - self.explained) / (count - clusters);
        if self.clusters == 1 || within < 1e-9 {
            return 1.0;
        }
        let between = (self.explained - self.sum * self.sum / count) / (clusters - 1.0);
        let usual_size = (count - self.sizes_squared / count) / (clusters - 1.0);
        let shared = ((between - within) / usual_size).max(0.0);
        shared / (shared + within)
    }
}
