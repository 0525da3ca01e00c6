//! Items sorted into numbered buckets, in the order they came.

pub struct Buckets<T> {
    pub starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    pub fn new(count: usize, entries: &[(u32, T)]) -> Self {
        let mut starts = vec![0u32; count + 1];
        entries
            .iter()
            .for_each(|entry| starts[entry.0 as usize] += 1);
        (0..count).for_each(|i| starts[i + 1] += starts[i]);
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
