//! Checks every reference and byte range in a document, drawn or not, before any data is loaded.

use std::collections::BTreeMap;

use super::accessor::Layout;
use super::error::{Defect, Result, Within, printable, refuse};
use super::schema::{Accessor, Animation, Document, Element, Id, List, Mesh, Primitive, View};

/// After this, every [`Id`] can index its list, and every range lies inside its declared holder.
pub fn check(document: &Document) -> Result<()> {
    let Document { scenes, nodes, meshes, skins, materials, textures, samplers, .. } = document;
    let Document { images, accessors, buffer_views, .. } = document;
    scenes.check(document.scene)?;
    each(scenes, |scene| nodes.check(scene.nodes.iter().copied()))?;
    each(nodes, |node| {
        nodes.check(node.children.iter().copied())?;
        meshes.check(node.mesh)?;
        document.extensions.punctual.lights.check(node.light())?;
        skins.check(node.skin)
    })?;
    each(skins, |skin| {
        nodes.check(skin.joints.iter().copied())?;
        accessors.check(skin.inverse_bind_matrices)
    })?;
    each(materials, |material| {
        material.textures().into_iter().try_for_each(|(name, texture)| {
            textures.check(texture.map(|texture| texture.index)).within(|| name)
        })
    })?;
    each(textures, |texture| images.check(texture.source).and(samplers.check(texture.sampler)))?;
    each(images, |image| buffer_views.check(image.buffer_view))?;
    each(buffer_views, |view| check_view(document, view))?;
    // Meshes come first so that a bad accessor is named by what it is for.
    each(meshes, |mesh| check_mesh(document, mesh))?;
    each(&document.animations, |animation| check_animation(document, animation))?;
    each(accessors, |accessor| check_accessor(document, accessor))
}

fn each<T: Element>(list: &List<T>, check: impl Fn(&T) -> Result<()>) -> Result<()> {
    list.entries().try_for_each(|(id, element)| check(element).within(|| list.label(id)))
}

/// Checks an accessor under the name of its use.
fn check_use(document: &Document, name: &str, id: Id) -> Result<()> {
    let accessors = &document.accessors;
    let checked = accessors
        .check([id])
        .and_then(|()| check_accessor(document, &accessors[id]).within(|| accessors.label(id)));
    checked.within(|| printable(name))
}

fn check_mesh(document: &Document, mesh: &Mesh) -> Result<()> {
    let check_all = |attributes: &BTreeMap<String, Id>| {
        attributes.iter().try_for_each(|(name, &id)| check_use(document, name, id))
    };
    let check_primitive = |primitive: &Primitive| {
        check_all(&primitive.attributes)?;
        primitive.indices.map_or(Ok(()), |id| check_use(document, "indices", id))?;
        for (index, target) in primitive.targets.iter().enumerate() {
            check_all(target).within(|| format!("target {index}"))?;
        }
        document.materials.check(primitive.material)
    };
    mesh.primitives.iter().enumerate().try_for_each(|(index, primitive)| {
        check_primitive(primitive).within(|| format!("primitive {index}"))
    })
}

fn check_animation(document: &Document, animation: &Animation) -> Result<()> {
    each(&animation.samplers, |keys| {
        check_use(document, "input", keys.input).and(check_use(document, "output", keys.output))
    })?;
    animation.channels.iter().enumerate().try_for_each(|(index, channel)| {
        let node = document.nodes.check(channel.target.node);
        animation.samplers.check([channel.sampler]).and(node).within(|| format!("channel {index}"))
    })
}

fn check_view(document: &Document, view: &View) -> Result<()> {
    let (buffers, (buffer, offset, bytes)) = (&document.buffers, view.stored());
    buffers.check([buffer, view.buffer])?;
    let (needed, length) = (offset.saturating_add(bytes), buffers[buffer].byte_length.0);
    if needed > length {
        let (what, holder) = (format!("a byteLength of {bytes}"), buffers.label(buffer));
        return Err(Defect::PastTheEnd { what, holder, needed, length }.into());
    }
    Ok(())
}

fn check_accessor(document: &Document, accessor: &Accessor) -> Result<()> {
    let (views, layout) = (&document.buffer_views, Layout::of(accessor)?);
    let check_range = |view: Id, offset: usize, count: usize, stride: usize, size: usize| {
        let Some(last) = count.checked_sub(1) else { return Ok(()) };
        let needed = last.saturating_mul(stride).saturating_add(size).saturating_add(offset);
        let length = views[view].byte_length.0;
        if needed > length {
            let (what, holder) = (format!("a count of {count}"), views.label(view));
            return Err(Defect::PastTheEnd { what, holder, needed, length });
        }
        Ok(())
    };

    views.check(accessor.buffer_view)?;
    let (count, size) = (accessor.count.0, layout.element_bytes());
    if let Some(view) = accessor.buffer_view {
        let stride = layout.stride_bytes(&views[view]);
        if stride < size {
            let view = views.label(view);
            refuse!("its elements take {size} bytes, but {view} has a byteStride of {stride}");
        }
        check_range(view, accessor.byte_offset.0, count, stride, size)?;
    }
    if let Some(sparse) = &accessor.sparse {
        let (changes, indices, values) = (sparse.count.0, &sparse.indices, &sparse.values);
        views.check([indices.buffer_view, values.buffer_view]).within(|| "sparse")?;
        if changes > count {
            refuse!("its sparse count of {changes} is more than its count of {count}");
        }
        let index = Layout::of_sparse_indices(indices)?.element_bytes();
        check_range(indices.buffer_view, indices.byte_offset.0, changes, index, index)
            .within(|| "sparse indices")?;
        check_range(values.buffer_view, values.byte_offset.0, changes, size, size)
            .within(|| "sparse values")?;
    }
    Ok(())
}
