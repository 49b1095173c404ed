//! Adapters, textures and passes to test with, and a project that tests may write into.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use twinpass::Gpu;
use wgpu::{TextureFormat, TextureUsages};

/// The best driver. With none, the test says that it skipped that part.
pub fn driver() -> Option<Gpu> {
    static DRIVER: LazyLock<Option<Gpu>> = LazyLock::new(|| Gpu::best_driver().unwrap());
    if DRIVER.is_none() {
        eprintln!("skipped on a driver: there is none");
    }
    DRIVER.clone()
}

/// The built-in adapter, and then the driver if there is one.
pub fn gpus() -> impl Iterator<Item = Gpu> {
    [Gpu::builtin()].into_iter().chain(driver())
}

/// A 2D texture of one level and one layer.
pub fn descriptor(
    format: TextureFormat,
    [width, height]: [u32; 2],
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// A texture to draw into and to load from.
pub fn texture(gpu: &Gpu, label: &str, format: TextureFormat, size: [u32; 2]) -> wgpu::Texture {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let descriptor = descriptor(format, size, usage);
    gpu.device().create_texture(&wgpu::TextureDescriptor { label: Some(label), ..descriptor })
}

/// One render pass of one draw. Colour is cleared to zeros, depth to 1 and stencil to 3. What is
/// drawn passes if it is nearer, and sets the stencil to 7.
#[derive(Clone, Copy, Default)]
pub struct Draw<'a> {
    pub label: &'a str,
    pub wgsl: &'a str,
    pub vertices: u32,
    pub colour: Option<&'a wgpu::Texture>,
    pub depth: Option<&'a wgpu::Texture>,
    /// The bindings of group 0, in order.
    pub resources: &'a [wgpu::BindingResource<'a>],
}

impl Draw<'_> {
    pub fn submit(self, gpu: &Gpu) {
        self.submit_with(gpu, &self.pipeline(gpu));
    }

    /// With this pipeline, and not one made from `wgsl`.
    pub fn submit_with(self, gpu: &Gpu, pipeline: &wgpu::RenderPipeline) {
        let (device, label) = (gpu.device(), Some(self.label));
        let [colour, depth] =
            [self.colour, self.depth].map(|it| it.map(|it| it.create_view(&Default::default())));
        let store = wgpu::StoreOp::Store;
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label,
            color_attachments: &Vec::from_iter(colour.as_ref().map(|view| {
                let ops = Default::default();
                Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                })
            })),
            depth_stencil_attachment: depth.as_ref().map(|view| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                    stencil_ops: (view.texture().format().has_stencil_aspect())
                        .then_some(wgpu::Operations { load: wgpu::LoadOp::Clear(3), store }),
                }
            }),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_stencil_reference(7);
        if !self.resources.is_empty() {
            let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
            let entries: &Vec<_> = &(0..).zip(self.resources.iter().cloned()).map(entry).collect();
            let layout = &pipeline.get_bind_group_layout(0);
            let group =
                device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
            pass.set_bind_group(0, &group, &[]);
        }
        pass.draw(0..self.vertices, 0..1);
        drop(pass);
        gpu.queue().submit([encoder.finish()]);
    }

    fn pipeline(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let (label, source) = (Some(self.label), wgpu::ShaderSource::Wgsl(self.wgsl.into()));
        let module =
            &gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let targets = &[self.colour.map(|it| it.format().into())];
        let depth_stencil = self.depth.map(wgpu::Texture::format).map(|format| {
            let face = wgpu::StencilFaceState {
                pass_op: wgpu::StencilOperation::Replace,
                ..Default::default()
            };
            let stencil =
                wgpu::StencilState { front: face, back: face, read_mask: 255, write_mask: 255 };
            wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: if format.has_stencil_aspect() { stencil } else { Default::default() },
                bias: Default::default(),
            }
        });
        let count = self.colour.or(self.depth).unwrap().sample_count();
        gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: self.colour.map(|_| wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            depth_stencil,
            primitive: Default::default(),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A temporary folder that stands for a user's crate.
///
/// An assertion reads the environment and writes under its project, so a test of one marks it
/// `#[ignore]` and has a project run it in a process of its own.
pub struct Project(tempfile::TempDir);

/// How a child test ended, and all that it printed.
#[derive(Debug)]
pub struct Ran {
    pub passed: bool,
    pub text: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("a prójéct ").tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn report(&self) -> PathBuf {
        self.root().join("target/twinpass/report.html")
    }

    /// Runs the ignored tests whose names hold `filter`, with these variables and not on CI.
    pub fn run(&self, filter: &str, variables: &[(&str, &str)]) -> Ran {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let inherited = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        for name in inherited.filter(|it| it.starts_with("INSTA_") || it.starts_with("TWINPASS_")) {
            command.env_remove(name);
        }
        for name in ["CI", "TF_BUILD", "CARGO_TARGET_DIR", "RUST_BACKTRACE"] {
            command.env_remove(name);
        }
        command.env("INSTA_WORKSPACE_ROOT", self.root()).envs(variables.iter().copied());
        let output = command.args(["--ignored", filter]).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(!text.contains("running 0 tests"), "no ignored test is called {filter}");
        Ran { passed: output.status.success(), text }
    }
}

impl Ran {
    #[track_caller]
    pub fn passes(&self) {
        assert!(self.passed, "{}", self.text);
    }

    /// It failed, and said each of these.
    #[track_caller]
    pub fn fails_with(&self, phrases: &[&str]) {
        assert!(!self.passed, "it passed:\n{}", self.text);
        for phrase in phrases {
            assert!(self.text.contains(phrase), "`{phrase}` is not in:\n{}", self.text);
        }
    }
}
