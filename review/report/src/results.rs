//! A run together with its JSON, which `verify`, `report` and `merge` write and `merge` reads.

use serde::Deserialize;
use serde_json::{Value, json};
use twinpass_store::{Attachment, Entry, Explained, Failure, Run, Shard};

/// The version of the JSON. Keys may be added without changing it.
const VERSION: u64 = 1;
const NO_PICTURES: &str = "JSON holds no pictures: merge this shard's HTML report too.";

/// What every kind of report is made from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    /// What the HTML, the JUnit XML and the summary show.
    pub run: Run,
    /// What `verify` said of each entry in JSON, in the same order; or null where that isn't known.
    pub scenes: Vec<Value>,
}

impl From<Run> for Results {
    fn from(run: Run) -> Self {
        Self { scenes: vec![Value::Null; run.entries.len()], run }
    }
}

impl Results {
    /// The names of the entries that failed.
    pub fn failed(&self) -> Vec<&str> {
        self.run.entries.iter().filter(|it| it.failure.is_some()).map(|it| &*it.name).collect()
    }

    /// What `--json` writes.
    pub fn json(&self) -> Value {
        let Run { adapters, shards, entries, unused } = &self.run;
        let scene = |(entry, known): (&Entry, &Value)| {
            let (mut scene, failure) = (known.clone(), entry.failure.as_ref());
            let skipped = |[name, reason]: &[String; 2]| json!({ "name": name, "reason": reason });
            scene["name"] = json!(entry.name);
            scene["ok"] = json!(failure.is_none());
            scene["skipped"] = entry.skipped.iter().map(skipped).collect();
            scene["rerun"] = json!(failure.and_then(|it| it.rerun.as_ref()));
            scene["failure"] = failure.map_or(Value::Null, |it| {
                json!({ "headline": it.headline, "details": it.details, "pass": entry.group() })
            });
            scene
        };
        json!({
            "version": VERSION,
            "ok": self.failed().is_empty(),
            "adapter": adapters.first(),
            "adapters": adapters,
            "shard": shards.first(),
            "scenes": Vec::from_iter(entries.iter().zip(&self.scenes).map(scene)),
            "unused": unused,
        })
    }

    /// The inverse of [`json`](Self::json), less the pictures and the times. It gives nothing for
    /// JSON of another kind.
    pub(crate) fn from_json(bytes: &[u8]) -> Result<Option<Self>, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut value: Value =
            serde_json::from_slice(bytes).map_err(|cause| format!("it is not JSON: {cause}"))?;
        let (Some(version), true) =
            (value["version"].as_u64(), value["ok"].is_boolean() && value["scenes"].is_array())
        else {
            return Ok(None);
        };
        if version > VERSION {
            return Err(format!(
                "its JSON is version {version}, and this Twinpass knows {VERSION}: upgrade Twinpass"
            ));
        }
        let Document { adapter, adapters, shard, scenes, unused } =
            Document::deserialize(&value)
                .map_err(|cause| format!("it is a damaged report: {cause}"))?;
        let run = Run {
            adapters: adapters.unwrap_or(Vec::from_iter(adapter)),
            shards: Vec::from_iter(shard),
            entries: scenes.into_iter().map(Scene::into_entry).collect(),
            unused,
        };
        // Serde would also take a scene that is a list of its fields.
        match value["scenes"].take() {
            Value::Array(scenes) if scenes.iter().all(Value::is_object) => {
                Ok(Some(Self { run, scenes }))
            }
            _ => Err("it is a damaged report: a scene is not an object".into()),
        }
    }
}

/// The keys that are read. The first release wrote only `adapter` and `scenes`, with no `failure`.
#[derive(Deserialize)]
struct Document {
    adapter: Option<String>,
    adapters: Option<Vec<String>>,
    shard: Option<Shard>,
    scenes: Vec<Scene>,
    #[serde(default)]
    unused: Vec<String>,
}

#[derive(Deserialize)]
struct Scene {
    name: String,
    ok: bool,
    failure: Option<Cause>,
    rerun: Option<String>,
    #[serde(default)]
    skipped: Vec<Skipped>,
    #[serde(default)]
    comparisons: Vec<Comparison>,
}

#[derive(Deserialize)]
struct Cause {
    headline: String,
    details: String,
    pass: Option<String>,
}

#[derive(Deserialize)]
struct Skipped {
    name: String,
    reason: String,
}

#[derive(Deserialize)]
struct Comparison {
    pass: String,
    attachment: String,
    against: String,
    view: usize,
    texels: u64,
    differing: u64,
    unexplained: u64,
    explained: Explained,
    first: Option<Mismatch>,
}

#[derive(Deserialize)]
struct Mismatch {
    pixel: [u32; 2],
}

impl Scene {
    fn into_entry(self) -> Entry {
        let Self { name, ok, failure, rerun, skipped, comparisons } = self;
        let Cause { headline, details, pass } = failure.unwrap_or_else(|| Cause {
            headline: "it failed".into(),
            details: format!("{name}: FAILED\n"),
            pass: comparisons.iter().find(|it| it.unexplained > 0).map(|it| it.pass.clone()),
        });
        let mut attachments: Vec<_> =
            comparisons.into_iter().map(Comparison::into_attachment).collect();
        let first = pass.map(|pass| {
            let compared = attachments.iter().position(|it| it.pass == pass && it.unexplained > 0);
            // A check blames a pass too, and has no comparison.
            compared.unwrap_or_else(|| {
                let note = Some(NO_PICTURES.into());
                attachments.push(Attachment { pass, note, ..Attachment::default() });
                attachments.len() - 1
            })
        });
        Entry {
            name,
            failure: (!ok).then_some(Failure { headline, details, first, rerun }),
            skipped: skipped.into_iter().map(|it| [it.name, it.reason]).collect(),
            attachments,
            ..Entry::default()
        }
    }
}

impl Comparison {
    fn into_attachment(self) -> Attachment {
        Attachment {
            pass: self.pass,
            name: self.attachment,
            view: Some(self.view),
            against: self.against,
            texels: self.texels,
            differing: self.differing,
            unexplained: self.unexplained,
            explained: self.explained,
            first: self.first.map(|it| it.pixel),
            note: (self.unexplained > 0).then(|| NO_PICTURES.into()),
            ..Attachment::default()
        }
    }
}
