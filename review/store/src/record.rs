//! The text of a golden that has many attachments: a capture's, or a scene's.

use std::fmt;

use twinpass_picture::Picture;

use crate::names::part_name;
use crate::snapshot::Snapshot;

/// Every pass of a captured frame, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Their labels are distinct.
    pub passes: Vec<Pass>,
}

/// What went into one pass and what came out, as hashes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pass {
    /// The user's name for it.
    pub label: String,
    /// The code that it ran.
    pub shader: String,
    /// Its state and its draws.
    pub state: String,
    /// What it read that came from the CPU, by name.
    pub uploads: Vec<(String, String)>,
    /// What it wrote.
    pub outputs: Vec<Output>,
}

/// One texture or buffer that a pass wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// The user's name for it.
    pub name: String,
    /// Its [`Picture::hash`].
    pub hash: String,
    /// Its format and size, such as `Rgba8Unorm 64x64`.
    pub shape: String,
    /// What follows the `@` in the names of its files.
    pub part: String,
}

impl Output {
    /// The line for `picture`, which `pass` wrote.
    pub fn new(pass: &str, name: &str, picture: &Picture) -> Self {
        let (hash, shape) = (picture.hash(), shape(picture));
        Self { name: name.into(), hash, shape, part: part_name(pass, name) }
    }

    pub(crate) fn size(&self) -> Option<[u32; 2]> {
        size(self.shape.rsplit(' ').next()?)
    }
}

fn size(text: &str) -> Option<[u32; 2]> {
    let (width, height) = text.split_once('x')?;
    Some([width.parse().ok()?, height.parse().ok()?])
}

pub(crate) fn shape(Picture { format, size: [width, height], .. }: &Picture) -> String {
    format!("{format:?} {width}x{height}")
}

impl Pass {
    /// What has changed about its inputs, other than earlier passes' outputs.
    pub fn causes(&self, old: &Self) -> Vec<String> {
        let has = |pass: &Self, name: &str| pass.uploads.iter().any(|(other, _)| other == name);
        let changed = self.uploads.iter().filter(|it| !old.uploads.contains(it));
        let changed = changed.map(|(name, _)| {
            format!("its upload `{name}` {}", if has(old, name) { "changed" } else { "is new" })
        });
        let gone = old.uploads.iter().filter(|(name, _)| !has(self, name));
        let gone = gone.map(|(name, _)| format!("its upload `{name}` is gone"));
        let shader = (self.shader != old.shader).then(|| "its shader changed".into());
        let state = (self.state != old.state).then(|| "its state or draws changed".into());
        shader.into_iter().chain(changed).chain(gone).chain(state).collect()
    }
}

impl Record {
    /// Each output, with its pass.
    pub fn outputs(&self) -> impl Iterator<Item = (&Pass, &Output)> {
        self.passes.iter().flat_map(|pass| pass.outputs.iter().map(move |output| (pass, output)))
    }

    /// The error is the first line that makes no sense.
    pub(crate) fn parse(snapshot: &Snapshot) -> Result<Self, String> {
        let mut record = Self::default();
        for line in snapshot.body() {
            record.add(line).ok_or(line)?;
        }
        Ok(record)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        if let Some(label) = line.strip_prefix("pass ") {
            self.passes.push(Pass { label: serde_json::from_str(label).ok()?, ..Pass::default() });
            return Some(());
        }
        let (pass, (key, value)) = (self.passes.last_mut()?, line.rsplit_once(':')?);
        let value = value.trim().to_owned();
        match key.split_once(' ').unwrap_or((key, "")) {
            ("shader", "") => pass.shader = value,
            ("state", "") => pass.state = value,
            ("upload", name) => pass.uploads.push((serde_json::from_str(name).ok()?, value)),
            ("output", name) => {
                let name: String = serde_json::from_str(name).ok()?;
                let ((shape, hash), part) =
                    (value.rsplit_once(' ')?, part_name(&pass.label, &name));
                pass.outputs.push(Output { name, hash: hash.into(), shape: shape.into(), part });
            }
            _ => return None,
        }
        Some(())
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |name: &str| serde_json::Value::from(name);
        for Pass { label, shader, state, uploads, outputs } in &self.passes {
            writeln!(f, "pass {}\n  shader: {shader}\n  state: {state}", quoted(label))?;
            for (name, hash) in uploads {
                writeln!(f, "  upload {}: {hash}", quoted(name))?;
            }
            for Output { name, hash, shape, .. } in outputs {
                writeln!(f, "  output {}: {shape} {hash}", quoted(name))?;
            }
        }
        Ok(())
    }
}

/// A scene's record, which has one `key: value` to a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SceneRecord {
    /// Each key and its value, in order.
    pub lines: Vec<(String, String)>,
}

impl SceneRecord {
    /// Reads the whole of a `.snap` file.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let pair = |line: &str| match line.split_once(':') {
            Some((key, value)) => Ok((key.trim().into(), value.trim().into())),
            None => Err(format!("`{line}` is not `key: value`")),
        };
        Ok(Self { lines: Snapshot::new(bytes).body().map(pair).collect::<Result<_, _>>()? })
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.lines.iter().find(|(other, _)| other == key).map(|(_, value)| &**value)
    }

    pub(crate) fn size(&self) -> Option<[u32; 2]> {
        size(self.get("size")?)
    }

    /// The line that its picture is of. FXAA follows the tone map, in a scene that has it.
    pub(crate) fn final_key(&self) -> &'static str {
        const SMOOTHED: &str = "view 0 fxaa.colour";
        self.get(SMOOTHED).map_or("view 0 tonemap.colour", |_| SMOOTHED)
    }

    /// The first of its versions that is later than `other`'s.
    pub(crate) fn newer_than(&self, other: &Self) -> Option<&'static str> {
        let version = |record: &Self, key: &str| record.get(key)?.parse::<u32>().ok();
        let is_newer = |key: &&str| {
            version(self, key).zip(version(other, key)).is_some_and(|(ours, theirs)| ours > theirs)
        };
        ["format", "arithmetic", "rules"].into_iter().find(is_newer)
    }

    /// The view, the pass and the attachment, if that is what `key` names.
    pub(crate) fn attachment(key: &str) -> Option<(usize, &str, &str)> {
        let (view, name) = key.strip_prefix("view ")?.split_once(' ')?;
        let (pass, name) = name.split_once('.')?;
        Some((view.parse().ok()?, pass, name))
    }
}
