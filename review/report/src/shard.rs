//! Cutting a suite into shards, each of which a different machine can work out alone.

use std::cmp::Reverse;

use twinpass_store::Shard;

/// More than any CI matrix has jobs.
const MOST_SHARDS: u32 = 10_000;

/// Reads `I/N`, where `I` is from 1 to `N`.
pub fn parse_shard(text: &str) -> Result<Shard, String> {
    let number = |text: &str| text.trim().parse().ok();
    let shard = text.split_once('/').and_then(|(index, count)| number(index).zip(number(count)));
    let (index, count) = shard.ok_or("give a shard and how many there are, such as 2/4")?;
    checked(Shard { index, count })
}

pub(crate) fn checked(shard @ Shard { index, count }: Shard) -> Result<Shard, String> {
    if !(1..=MOST_SHARDS).contains(&count) {
        Err(format!("there can be from 1 to {MOST_SHARDS} shards, not {count}"))
    } else if !(1..=count).contains(&index) {
        Err(format!("the shards are numbered from 1 to {count}, so there is no shard {index}"))
    } else {
        Ok(shard)
    }
}

/// The items that fall to `shard`, in their own order and each once.
///
/// The costliest goes first, and each to the shard that has least so far, which leaves the
/// longest within 4/3 of the best. Which shard gets an item doesn't depend on the order of `items`.
pub fn share<T: Ord>(shard: Shard, items: &[T], cost: impl Fn(&T) -> u32) -> Vec<&T> {
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_cached_key(|&at| (Reverse(cost(&items[at])), &items[at]));
    order.dedup_by_key(|at| &items[*at]);
    let mut loads = vec![0; shard.count as usize];
    order.retain(|&at| {
        let least = (0..loads.len()).min_by_key(|&it| loads[it]).expect("there is a shard");
        loads[least] += u64::from(cost(&items[at]));
        least + 1 == shard.index as usize
    });
    order.sort_unstable();
    order.into_iter().map(|at| &items[at]).collect()
}
