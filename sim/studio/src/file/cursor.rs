//! Takes numbers, lists and text from the front of a file's body. A list is made only once its
//! bytes are known to be there, so a file can ask for no more memory than its own size.

use bytemuck::Pod;

use super::Flaw;

pub type Result<T> = std::result::Result<T, Flaw>;

/// What is left of a body.
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    /// What is being read, for messages.
    pub element: String,
}

impl<'a> Cursor<'a> {
    /// Refuses the file for `problem`, unless it `holds`.
    pub fn require(&self, holds: bool, problem: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.malformed(problem)) }
    }

    /// A value that is made of 32-bit words.
    pub fn take<T: Pod>(&mut self) -> Result<T> {
        Ok(self.items(1)?[0])
    }

    pub fn count(&mut self) -> Result<usize> {
        Ok(self.take::<u32>()? as usize)
    }

    /// A count, and then that many values.
    pub fn list<T: Pod>(&mut self) -> Result<Vec<T>> {
        let count = self.count()?;
        self.items(count)
    }

    /// The item of `table` whose number comes next.
    pub fn pick<T: Clone>(&mut self, table: &[T]) -> Result<T> {
        let item = table.get(self.count()?);
        item.cloned().ok_or_else(|| self.malformed("refers to something that isn't there"))
    }

    pub fn flag(&mut self) -> Result<bool> {
        self.pick(&[false, true])
    }

    /// A flag, and then a value if it is set.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.flag()?.then(|| read(self)).transpose()
    }

    /// Finite numbers.
    pub fn finite<T: Pod>(&mut self) -> Result<T> {
        let value = self.take()?;
        self.within(f32::MAX, &[value]).map(|()| value)
    }

    pub fn double(&mut self) -> Result<f64> {
        let [low, high] = self.take::<[u32; 2]>()?.map(u64::from);
        Ok(f64::from_bits(high << 32 | low))
    }

    pub fn text(&mut self) -> Result<String> {
        let length = self.count()?;
        let text = str::from_utf8(self.bytes(length)?);
        text.map(str::to_owned).map_err(|_| self.malformed("has a name that isn't UTF-8"))
    }

    /// Refuses items, made of floats, in which any is larger than `most` or is no number.
    pub fn within<T: Pod>(&self, most: f32, items: &[T]) -> Result<()> {
        let holds = bytemuck::cast_slice::<T, f32>(items).iter().all(|it| it.abs() <= most);
        self.require(holds, "has a number that is too large, or is no number")
    }

    fn items<T: Pod>(&mut self, count: usize) -> Result<Vec<T>> {
        let bytes = self.bytes(count.saturating_mul(size_of::<T>()))?;
        let mut items = vec![T::zeroed(); count];
        let words = bytemuck::cast_slice_mut::<T, u32>(&mut items);
        words
            .iter_mut()
            .zip(bytes.as_chunks().0)
            .for_each(|(it, &le)| *it = u32::from_le_bytes(le));
        Ok(items)
    }

    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let split = self.rest.split_at_checked(count);
        let (taken, rest) = split.ok_or_else(|| self.malformed("runs past the end of the file"))?;
        self.rest = rest;
        Ok(taken)
    }

    fn malformed(&self, problem: &'static str) -> Flaw {
        Flaw::Malformed { element: self.element.clone(), problem }
    }
}
