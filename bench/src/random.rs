//! The seeded generator behind every workload, so that all contenders get the same writes.

/// mulberry32, the generator that rere-benchmark's apps use.
#[derive(Clone, Debug)]
pub struct Random(u32);

impl Default for Random {
    /// rere-benchmark's default seed.
    fn default() -> Self {
        Self::new(1)
    }
}

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// The next number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x6D2B_79F5);
        let mut bits = (self.0 ^ self.0 >> 15).wrapping_mul(self.0 | 1);
        bits ^= bits.wrapping_add((bits ^ bits >> 7).wrapping_mul(bits | 61));
        f64::from(bits ^ bits >> 14) / 4_294_967_296.0
    }

    /// The next number in `0..limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.fraction() * limit as f64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
