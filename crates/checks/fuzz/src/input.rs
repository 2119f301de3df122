/// Bytes to take choices from. Once they run out, every byte is 0.
pub struct Input<'a>(pub &'a [u8]);

const EXTREMES: [f32; 12] = [f32::NAN, f32::INFINITY, -0.0, 1e-45, 1e-20, 1e-6, 1e3, -1e6, 5e8, 1e9, -1e9, 3e38];

impl Input<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.byte()) % count
    }

    pub fn flag(&mut self) -> bool {
        self.byte() & 1 == 1
    }

    /// Mostly a quarter from -4 to 4, so that shapes meet, and meet exactly.
    pub fn number(&mut self) -> f32 {
        match self.byte() {
            byte @ ..224 => f32::from((byte << 3) as i8) / 32.0,
            byte @ 224..236 => EXTREMES[usize::from(byte - 224)],
            236..248 => f32::from(i16::from_le_bytes([self.byte(), self.byte()])) / 3000.0,
            248.. => f32::from_le_bytes(std::array::from_fn(|_| self.byte())),
        }
    }

    pub fn size(&mut self) -> f32 {
        self.number().abs()
    }

    pub fn vector<const N: usize>(&mut self) -> [f32; N] {
        std::array::from_fn(|_| self.number())
    }

    pub fn points<const N: usize>(&mut self) -> Vec<[f32; N]> {
        (0..self.below(9)).map(|_| self.vector()).collect()
    }
}
