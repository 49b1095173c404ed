//! Runs lists of work side by side, while their results are still taken in one fixed order.

use std::sync::mpsc;
use std::thread::{Builder, Scope};

use twinpass::Error;

/// As large as a main thread's, since naga recurses.
const STACK_BYTES: usize = 8 << 20;

/// The same `items`, made ahead of need on a thread of their own. It stops after the item in hand
/// once they are dropped.
pub fn ahead<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    mut items: impl Iterator<Item = T> + Send + 'scope,
) -> Result<impl Iterator<Item = T>, Error> {
    let (sender, receiver) = mpsc::channel();
    Builder::new()
        .stack_size(STACK_BYTES)
        .spawn_scoped(scope, move || items.try_for_each(|item| sender.send(item)).is_ok())
        .map_err(|error| Error::Usage(format!("cannot start the threads: {error}")))?;
    Ok(receiver.into_iter())
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn two_lists_run_at_once_and_each_keeps_its_order() {
        // Neither list can make an item unless the other is making one too.
        let both = Barrier::new(2);
        let list = |first: u32| (first..first + 3).inspect(|_| _ = both.wait());
        let pairs = std::thread::scope(|scope| {
            Vec::from_iter(ahead(scope, list(0)).unwrap().zip(ahead(scope, list(10)).unwrap()))
        });
        assert_eq!(pairs, [(0, 10), (1, 11), (2, 12)]);
    }

    #[test]
    fn an_endless_list_stops_when_it_is_no_longer_wanted() {
        assert_eq!(std::thread::scope(|scope| ahead(scope, 0u64..).unwrap().nth(2)), Some(2));
    }
}
