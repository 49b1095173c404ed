//! What a scene's files call its assets. Only reports read this: it changes no frame.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Weak};

/// The names of meshes, materials, textures and obstacles, for those that have one.
#[derive(Clone, Default)]
pub struct Names {
    /// By address. The weak pointer lets the asset go, and keeps another from taking its address.
    assets: BTreeMap<usize, (Weak<dyn Any + Send + Sync>, String)>,
    /// By the number that a simulation knows each by.
    pub obstacles: Vec<Arc<str>>,
}

impl Names {
    /// Names `asset`, unless it has a name already.
    pub fn give<T: Any + Send + Sync>(&mut self, asset: &Arc<T>, name: &str) {
        let entry = || (Arc::downgrade(asset) as Weak<dyn Any + Send + Sync>, name.trim().into());
        if !name.trim().is_empty() {
            self.assets.entry(Arc::as_ptr(asset).addr()).or_insert_with(entry);
        }
    }

    /// Takes in the names of another file's assets, each as `file#name`.
    pub fn include(&mut self, file: &str, other: &Self) {
        for (&address, (asset, name)) in &other.assets {
            self.assets.entry(address).or_insert_with(|| (asset.clone(), format!("{file}#{name}")));
        }
    }

    /// The name of `asset`.
    pub fn of<T>(&self, asset: &Arc<T>) -> Option<&str> {
        self.assets.get(&Arc::as_ptr(asset).addr()).map(|(_, name)| &**name)
    }
}

impl fmt::Debug for Names {
    /// Without the addresses, which differ from run to run.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Names({} assets, {} obstacles)", self.assets.len(), self.obstacles.len())
    }
}
