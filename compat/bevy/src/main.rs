//! Unmodified headless Bevy on the built-in adapter: a shadowed, skinned PBR scene.
//!
//! Each picture is drawn by a process of its own. Two of the whole scene must be the same bytes,
//! and one with no shadows and one in the rest pose must not.

mod scene;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue};
use bevy::render::settings::RenderCreation;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::tasks::block_on;
use bevy::window::ExitCondition;
use scene::Variant;

const SIZE: [u32; 2] = [640, 360];
/// Bevy takes a few frames to load its shaders and to upload a scene, and as many to read back.
const FRAMES_TO_SETTLE: usize = 6;

type Outcome<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [folder] => compare(Path::new(folder)),
        [path, variant] => save(Path::new(path), &render(Variant::named(variant))?),
        _ => Err("give the folder to write the pictures to".into()),
    }
}

fn compare(folder: &Path) -> Outcome {
    std::fs::create_dir_all(folder)?;
    let picture = |name: &str| -> Outcome<Vec<u8>> {
        let path: PathBuf = folder.join(name).with_extension("png");
        let status = Command::new(std::env::current_exe()?).arg(&path).arg(name).status()?;
        if status.success() {
            Ok(std::fs::read(path)?)
        } else {
            Err(format!("`{name}` failed").into())
        }
    };
    let first = picture("first")?;
    for (name, is_same) in [("second", true), ("no-shadows", false), ("rest-pose", false)] {
        if (picture(name)? == first) != is_same {
            return Err(format!(
                "`{name}` should {}equal `first`",
                if is_same { "" } else { "not " }
            )
            .into());
        }
    }
    println!("the same bytes twice, with shadows and skinning: see {}", folder.display());
    Ok(())
}

/// All that differs from any other headless Bevy program.
fn on_the_built_in_adapter() -> Outcome<RenderCreation> {
    let instance = twinpass::instance();
    let adapter = block_on(instance.request_adapter(&default()))?;
    let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: adapter.features(),
        required_limits: adapter.limits(),
        ..default()
    }))?;
    Ok(RenderCreation::manual(
        device.into(),
        RenderQueue::new(queue),
        RenderAdapterInfo::new(adapter.get_info()),
        RenderAdapter::new(adapter),
        RenderInstance::new(instance),
    ))
}

#[derive(Resource)]
struct Captured(Option<Vec<u8>>);

fn render(variant: Variant) -> Outcome<Vec<u8>> {
    let mut app = App::new();
    let window =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let render_creation = on_the_built_in_adapter()?;
    let renderer =
        RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() };
    app.add_plugins(DefaultPlugins.set(window).set(renderer));
    app.insert_resource(variant).add_systems(Startup, scene::spawn);
    app.finish();
    app.cleanup();

    let target = Image::new_target_texture(SIZE[0], SIZE[1], TextureFormat::Rgba8UnormSrgb, None);
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(target);
    app.world_mut().spawn((scene::camera(), RenderTarget::from(target.clone())));
    (0..FRAMES_TO_SETTLE).for_each(|_| app.update());

    let keep = |captured: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.insert_resource(Captured(captured.image.data.clone()));
    };
    app.world_mut().spawn(Screenshot::image(target)).observe(keep);
    for _ in 0..FRAMES_TO_SETTLE {
        app.update();
        if let Some(Captured(Some(pixels))) = app.world_mut().remove_resource() {
            return Ok(pixels);
        }
    }
    Err("Bevy took no screenshot".into())
}

fn save(path: &Path, pixels: &[u8]) -> Outcome {
    let mut encoder = png::Encoder::new(std::fs::File::create(path)?, SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}
