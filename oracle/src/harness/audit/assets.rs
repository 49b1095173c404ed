//! Which scenes use which assets.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

use super::inventory::{Inventory, Kind, short};

/// The assets of the targets audited so far, each known by its contents. It serialises as
/// `--json`'s `assets`. It prints the head of each list, or with `{:#}` the whole.
#[derive(Clone, Debug, Default)]
pub struct AssetUse(BTreeMap<(Kind, u128), Entry>);

#[derive(Clone, Debug, Serialize)]
pub(super) struct Entry {
    pub kind: Kind,
    hash: String,
    /// What the rest of an audit calls it where it has no name.
    pub id: String,
    pub names: BTreeSet<String>,
    pub about: String,
    pub bytes: u64,
    pub scenes: Vec<User>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct User {
    pub name: String,
    pub instances: u64,
    /// How many times the scene holds it in memory.
    pub copies: u64,
}

impl AssetUse {
    pub(super) fn add(&mut self, scene: &str, inventory: &Inventory) {
        for asset in &inventory.assets {
            let entry = self.0.entry((asset.kind, asset.hash)).or_insert_with(|| Entry {
                kind: asset.kind,
                hash: format!("{:032x}", asset.hash),
                id: short(asset.hash),
                names: BTreeSet::new(),
                about: asset.about.clone(),
                bytes: asset.bytes,
                scenes: Vec::new(),
            });
            entry.names.extend(asset.names.iter().cloned());
            entry.scenes.retain(|user| user.name != scene);
            let (instances, copies) = (asset.uses, asset.copies);
            entry.scenes.push(User { name: scene.into(), instances, copies });
        }
    }

    /// By kind. Within one, those that most scenes share come first, and then the largest.
    pub(super) fn entries(&self) -> Vec<&Entry> {
        let mut entries = Vec::from_iter(self.0.values());
        entries.sort_by_key(|it| (it.kind, Reverse((it.scenes.len(), it.bytes)), &it.names));
        entries
    }
}

impl Serialize for AssetUse {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.entries().serialize(serializer)
    }
}
