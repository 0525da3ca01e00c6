//! Items sorted into numbered buckets, such as the cells of a grid.

/// All the buckets' items in one array, bucket after bucket. Each bucket keeps its items' order.
#[derive(Clone)]
pub struct Buckets<T> {
    /// Where each bucket's items start. One more entry says where the last bucket ends.
    pub starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Sorts `entries`, each a bucket's number and an item, into `count` buckets by counting.
    pub fn new(count: usize, entries: &[(u32, T)]) -> Self {
        let mut starts = vec![0u32; count + 1];
        for &(bucket, _) in entries {
            starts[bucket as usize] += 1;
        }
        for bucket in 0..count {
            starts[bucket + 1] += starts[bucket];
        }

        // Each entry now says where its bucket ends. Filling from the back moves it to the start.
        let mut items = vec![T::default(); entries.len()];
        for &(bucket, item) in entries.iter().rev() {
            starts[bucket as usize] -= 1;
            items[starts[bucket as usize] as usize] = item;
        }
        Self { starts, items }
    }

    pub fn get(&self, bucket: usize) -> &[T] {
        &self.items[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    pub fn get_mut(&mut self, bucket: usize) -> &mut [T] {
        &mut self.items[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }
}
