//! A toy fighter of boxes, and a folder to make ships in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DAffine3, Vec3};
use tempfile::TempDir;
use twinpass_frame::{Material, Mesh};
use twinpass_scene::Object;
use twinpass_scene::convex::Convex;
use twinpass_scene::ship::Ship;
use twinpass_studio::ship::{self, Bearing, Made, MakeError};

pub type Nodes = Vec<(String, Vec<Object>)>;

/// It is 10 m long. The body isn't first, the gun touches only a wing, and the lamp nothing.
pub fn toy() -> Nodes {
    let boxes = [
        ("left wing", [3.0, 0.0, -1.0], [4.0, 0.2, 3.0]),
        ("Gun.001", [4.0, -0.2, 0.5], [0.2, 0.2, 3.0]),
        ("trunk", [0.0, 0.0, 1.0], [2.0, 1.5, 8.0]),
        ("right wing", [-3.0, 0.0, -1.0], [4.0, 0.2, 3.0]),
        ("mainEngine", [0.0, 0.25, -4.0], [1.0, 1.0, 2.0]),
        ("lamp", [-5.6, 0.0, -1.0], [0.4, 0.4, 0.4]),
    ];
    let node = |(name, centre, size): (&str, [f32; 3], [f32; 3])| {
        (name.into(), vec![object(Convex::cuboid(size.into()).mesh, centre.into())])
    };
    boxes.map(node).into()
}

pub fn object(mesh: Mesh, centre: Vec3) -> Object {
    let place = DAffine3::from_translation(centre.into());
    Object::new(Arc::new(mesh), Arc::new(Material::default()), place)
}

pub fn posed(mut nodes: Nodes, pose: DAffine3) -> Nodes {
    let objects = nodes.iter_mut().flat_map(|(_, objects)| objects);
    objects.for_each(|it| it.world_from_model = pose * it.world_from_model);
    nodes
}

/// The name of each part, with that of the one it hangs on, in the order of their names.
pub fn lineage(ship: &Ship) -> Vec<(&str, &str)> {
    let parent = |parent: Option<usize>| parent.map_or("", |it| &ship.parts[it].name);
    let mut pairs = Vec::from_iter(ship.parts.iter().map(|it| (&*it.name, parent(it.parent))));
    pairs.sort_unstable();
    pairs
}

pub struct Yard(TempDir);

impl Yard {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn make(&self, nodes: &Nodes, bearing: Bearing) -> Result<Made, MakeError> {
        ship::make("toy", &self.put("toy.glb", ship::glb(nodes)), None, &bearing)
    }

    pub fn make_from(&self, painted: &Nodes, split: &Nodes) -> Result<Made, MakeError> {
        let split = self.put("split.glb", ship::glb(split));
        let painted = self.put("painted.glb", ship::glb(painted));
        ship::make("toy", &painted, Some(&split), &Bearing::default())
    }

    /// Writes `ship`'s two files, and reads them again.
    pub fn reread(&self, ship: &Ship) -> Ship {
        let files = ship::write(ship, "toy.ship.glb").unwrap();
        self.put("toy.ship.glb", files.model);
        ship::read(&self.put("toy.ship.toml", files.text)).unwrap()
    }
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
