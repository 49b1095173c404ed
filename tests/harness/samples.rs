//! Other people's models, from the folder that `TWINPASS_SAMPLES` names.

use std::path::{Path, PathBuf};

use twinpass::harness::Target;

use crate::Fixture;

fn models(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| models(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(
            path.extension()
                .filter(|it| ["gltf", "glb"].iter().any(|ours| it == ours))
                .map(|_| path.into()),
        ),
    }
}

#[test]
fn every_sample_model_verifies() {
    let Some(samples) = std::env::var_os("TWINPASS_SAMPLES") else {
        return eprintln!("skipped: TWINPASS_SAMPLES is not set");
    };
    let (mut models, mut fixture) =
        (models(&Path::new(&samples).join("models")), Fixture::new(|_| {}));
    assert!(!models.is_empty(), "there are no models in {}", samples.display());
    models.sort();
    let reports =
        models.iter().map(|path| fixture.harness.verify(&Target::open(path).unwrap()).unwrap());
    let failures: String =
        reports.filter(|report| !report.ok).map(|report| report.to_string()).collect();
    assert!(failures.is_empty(), "{failures}");
}
