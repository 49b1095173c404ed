//! What has been made from shared assets, by the address of each one's `Arc`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use crate::Error;

/// What was made from each asset. A weak hold on the asset keeps its address from being reused.
pub(crate) struct Cache<A, T>(HashMap<usize, (Weak<A>, T)>);

impl<A, T> Default for Cache<A, T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<A, T> Cache<A, T> {
    pub fn get(
        &mut self,
        asset: &Arc<A>,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<&mut T, Error> {
        let (_, made) = match self.0.entry(Arc::as_ptr(asset).addr()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert((Arc::downgrade(asset), make()?)),
        };
        Ok(made)
    }

    /// Drops what was made from assets that are gone. One that is merely unused stays: culling and
    /// levels of detail take meshes out of one frame and put them back in the next.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (asset, _)| asset.strong_count() > 0);
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.values_mut().map(|(_, made)| made)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thing_is_made_once_and_lasts_as_long_as_its_asset() {
        let (mut cache, kept, dropped) = (Cache::default(), Arc::new(0), Arc::new(0));
        cache.get(&kept, || Ok("kept")).unwrap();
        cache.get(&dropped, || Ok("dropped")).unwrap();
        drop(dropped);
        cache.sweep();
        cache.sweep();
        assert_eq!(*cache.get(&kept, || Ok("made again")).unwrap(), "kept");
        assert_eq!(cache.values_mut().count(), 1);
    }
}
