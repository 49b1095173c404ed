//! Loads a document's buffers, and cuts them into views.

use std::borrow::Cow;

use super::compression;
use super::error::{Defect, Result, Within, refuse};
use super::files::{self, Folder};
use super::limits::Budget;
use super::schema::{Document, Id, View};

/// The bytes of a buffer or a view: at least as many as its `byteLength`.
pub type Bytes<'a> = Cow<'a, [u8]>;

/// Every buffer. One that no view is stored in comes out empty: such is the fallback buffer of a
/// compressed file, which needn't exist.
pub fn load<'a>(
    document: &Document,
    binary_chunk: Option<&'a [u8]>,
    folder: &Folder,
    budget: &mut Budget,
) -> Result<Vec<Bytes<'a>>> {
    let buffers = &document.buffers;
    let mut used = vec![false; buffers.len()];
    for view in document.buffer_views.iter() {
        used[view.stored().0.0] = true;
    }
    let outside = buffers.entries().filter(|(id, buffer)| used[id.0] && buffer.uri.is_some());
    budget.foresee(outside.map(|(_, buffer)| buffer.byte_length.0))?;
    let mut load = |id: Id| -> Result<Bytes<'a>> {
        let bytes: Bytes = match (&buffers[id].uri, binary_chunk) {
            _ if !used[id.0] => return Ok(Bytes::default()),
            (Some(uri), _) => folder.locate(uri)?.read(budget)?.into(),
            (None, Some(chunk)) if id.0 == 0 => chunk.into(),
            (None, _) => refuse!("it has no uri, and no binary chunk of a GLB stands for it"),
        };
        let (declared, held) = (buffers[id].byte_length.0, bytes.len());
        if held < declared {
            let lengths = format!("its byteLength is {declared}, and there are {held} bytes");
            return Err(Defect::Truncated(lengths).into());
        }
        Ok(bytes)
    };
    let label = |id| files::with_uri(buffers.label(id), buffers[id].uri.as_deref());
    buffers.ids().map(|id| load(id).within(|| label(id))).collect()
}

/// Every view, decompressed.
pub fn views<'a>(
    document: &Document,
    buffers: &'a [Bytes],
    budget: &mut Budget,
) -> Result<Vec<Bytes<'a>>> {
    let compressed = document.buffer_views.iter().filter(|it| it.extensions.meshopt.is_some());
    budget.foresee(compressed.map(|view| view.byte_length.0.saturating_mul(2)))?;
    let mut cut = |view: &View| -> Result<Bytes<'a>> {
        let (buffer, offset, length) = view.stored();
        let stored = &buffers[buffer.0][offset..][..length];
        Ok(match &view.extensions.meshopt {
            Some(how) => compression::decode(stored, how, view.byte_length.0, budget)?.into(),
            None => stored.into(),
        })
    };
    let views = &document.buffer_views;
    views.entries().map(|(id, view)| cut(view).within(|| views.label(id))).collect()
}
