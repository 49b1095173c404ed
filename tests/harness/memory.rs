//! What a frame costs the renderers: their memory, their pipelines and their recording.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use twinpass::Gpu;
use twinpass::harness::Simd;
use twinpass_frame::Frame;
use twinpass_frame::passes::{DEPTH, EMISSION, Formats, NORMAL, OBJECT_ID, PASSES};
use twinpass_gpu::{Hook, Lifetimes, Memory, Options, Renderer};
use twinpass_passes::Reference;
use wgpu::Features;

/// Fits no tile, and halves unevenly.
const SMALL: [u32; 2] = [135, 77];

fn frame_of(name: &str, size: [u32; 2]) -> Frame {
    let demo = twinpass_demos::DEMOS.iter().find(|demo| demo.name == name).unwrap();
    let scene = demo.scenario().stage;
    scene.frame(&scene.cameras[0], size)
}

fn open(adapter: &wgpu::Adapter, required_features: Features) -> Gpu {
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu::new(device, queue)
}

fn builtin() -> Gpu {
    let adapter = pollster::block_on(twinpass::instance().request_adapter(&Default::default()));
    open(&adapter.unwrap(), Features::RG11B10UFLOAT_RENDERABLE)
}

fn renderer(gpu: &Gpu, options: Options) -> Renderer {
    Renderer::new(gpu.device(), gpu.queue(), options).unwrap()
}

fn reference() -> Reference {
    Reference::new(Simd::best(), Default::default(), Formats::Listed)
}

/// What `draw` leaves in a new target.
fn picture(gpu: &Gpu, draw: impl FnOnce(&wgpu::TextureView)) -> twinpass::Texels {
    let target = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SMALL[0], height: SMALL[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: Options::default().target_format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    draw(&target.create_view(&Default::default()));
    gpu.read(&target).unwrap()
}

/// The size of all the distinct textures and buffers that the prepared frame lies in.
fn allocated_bytes(renderer: &Renderer, frame: &Frame) -> u64 {
    let bytes = |memory: &Memory| match memory {
        Memory::Buffer(buffer) => buffer.size(),
        Memory::Texture(view) => {
            let texture = view.texture();
            let one_sample = texture.format().theoretical_memory_footprint(texture.size());
            one_sample * u64::from(texture.sample_count())
        }
    };
    let all = Vec::from_iter(frame.attachments().filter_map(|it| renderer.memory(it)));
    (0..all.len()).filter(|&it| !all[..it].contains(&all[it])).map(|it| bytes(all[it])).sum()
}

#[test]
fn reuse_cuts_the_campaign_by_three_tenths_in_both_renderers() {
    let frame = frame_of("post", [1920, 1080]);
    let passes: HashSet<_> = frame.passes().map(|pass| pass.name).collect();
    let effects = ["soften", "defocus", "motion", "exposure", "glare", "fxaa"];
    assert!(effects.iter().all(|it| passes.contains(it)), "{passes:?}");

    let (mut renderer, mut reference) = (renderer(&builtin(), Options::default()), reference());
    let [without, with] = [Lifetimes::whole(&frame), Lifetimes::of(&frame)].map(|lifetimes| {
        renderer.prepare_with(&frame, &lifetimes).unwrap();
        reference.share_memory(&frame, &lifetimes);
        let held = [allocated_bytes(&renderer, &frame), reference.held_bytes()];
        let reported = [twinpass_gpu::attachment_bytes, twinpass_passes::attachment_bytes];
        assert_eq!(held, reported.map(|bytes| bytes(&frame, Formats::Listed, &lifetimes)));
        held
    });
    assert!((0..2).all(|it| with[it] * 10 <= without[it] * 7), "{with:?} of {without:?}");
}

#[test]
fn what_is_kept_can_be_read_and_the_rest_is_withheld() {
    let (gpu, frame) = (builtin(), frame_of("post", SMALL));
    let mut renderer = renderer(&gpu, Options::default());
    let read = |renderer: &Renderer| {
        [NORMAL, DEPTH, OBJECT_ID].map(|it| Some(gpu.read(renderer.attachment(it)?).unwrap()))
    };
    let lifetimes = Lifetimes::of(&frame).keeping([NORMAL, DEPTH]);
    let reusing = picture(&gpu, |it| renderer.render_with(&frame, &lifetimes, it).unwrap());
    let kept = read(&renderer);
    assert!(reusing == picture(&gpu, |it| renderer.render(&frame, it).unwrap()));
    let [normal, depth, ids] = read(&renderer);
    assert!(normal.is_some() && ids.is_some() && kept == [normal, depth, None]);

    let refusal = renderer.prepare_with(&frame_of("cube", SMALL), &lifetimes).unwrap_err();
    assert!(refusal.to_string().contains("the lifetimes are another frame's"), "{refusal}");
}

/// With no poison to help: only memory that is really shared can change the picture.
#[test]
fn a_lifetime_cut_short_spoils_the_picture_in_both_renderers() {
    let (gpu, frame) = (builtin(), frame_of("post", SMALL));
    let (sound, mut short) = (Lifetimes::of(&frame), Lifetimes::of(&frame));
    short
        .iter_mut()
        .filter(|it| !it.is_kept() && it.first > EMISSION.writer().number())
        .for_each(|it| it.last = it.first);
    let (mut renderer, mut reference) = (renderer(&gpu, Options::default()), reference());
    let [before, spoilt, after] = [&sound, &short, &sound].map(|lifetimes| {
        reference.render_with(&frame, lifetimes);
        let drawn = picture(&gpu, |it| renderer.render_with(&frame, lifetimes, it).unwrap());
        (drawn, reference.image(frame.shown()).to_rows())
    });
    assert!(before.0 != spoilt.0 && before.1 != spoilt.1 && before == after);
}

#[test]
fn threads_share_the_recording_and_change_no_bit() {
    let (gpu, frame) = (builtin(), frame_of("post", SMALL));
    let mut renderer = renderer(&gpu, Options::default());
    renderer.prepare_with(&frame, &Lifetimes::of(&frame)).unwrap();
    let [alone, together] = [1, 3].map(|threads| {
        renderer.set_threads(threads);
        picture(&gpu, |target| {
            let recorded = renderer.record(PASSES, target);
            assert_eq!(recorded.len(), threads);
            gpu.queue().submit(recorded);
        })
    });
    assert!(alone == together);
}

/// Counts the shaders that it is shown, the pipelines, and those of them that have a cache.
#[derive(Clone, Default)]
struct Counter(Arc<[AtomicUsize; 3]>);

impl Counter {
    fn options(&self) -> Options {
        Options { hook: Box::new(self.clone()), ..Options::default() }
    }

    fn take(&self) -> [usize; 3] {
        self.0.each_ref().map(|count| count.swap(0, Relaxed))
    }

    fn count_pipeline(&self, cache: Option<&wgpu::PipelineCache>) {
        self.0[1].fetch_add(1, Relaxed);
        self.0[2].fetch_add(cache.is_some().into(), Relaxed);
    }
}

impl Hook for Counter {
    fn shader(
        &self,
        module: naga::Module,
        _: &[naga::ResourceBinding],
    ) -> Result<naga::Module, (naga::Span, String)> {
        self.0[0].fetch_add(1, Relaxed);
        Ok(module)
    }

    fn pipeline(
        &self,
        device: &wgpu::Device,
        descriptor: wgpu::RenderPipelineDescriptor,
    ) -> wgpu::RenderPipeline {
        self.count_pipeline(descriptor.cache);
        device.create_render_pipeline(&descriptor)
    }

    fn compute_pipeline(
        &self,
        device: &wgpu::Device,
        descriptor: wgpu::ComputePipelineDescriptor,
    ) -> wgpu::ComputePipeline {
        self.count_pipeline(descriptor.cache);
        device.create_compute_pipeline(&descriptor)
    }
}

#[test]
fn a_pass_is_compiled_when_it_first_runs_and_never_again() {
    let (counter, cube, post) =
        (Counter::default(), frame_of("cube", SMALL), frame_of("post", SMALL));
    let mut renderer = renderer(&builtin(), counter.options());
    assert_eq!(counter.take(), [1, 0, 0]);
    renderer.prepare(&cube).unwrap();
    assert_eq!(counter.take()[0], cube.passes().count() - 1);
    renderer.prepare(&post).unwrap();
    assert_eq!(counter.take()[0], post.passes().filter(|it| !cube.runs(it)).count());

    let larger = frame_of("post", SMALL.map(|side| 2 * side));
    renderer.prepare(&cube).unwrap();
    renderer.prepare_with(&larger, &Lifetimes::of(&larger)).unwrap();
    assert_eq!(counter.take(), [0; 3]);
}

#[test]
fn every_pipeline_goes_through_the_drivers_cache() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
    let Some(adapter) = adapters.iter().find(|it| it.features().contains(Features::PIPELINE_CACHE))
    else {
        return eprintln!("skipped: this test needs a driver with a pipeline cache");
    };
    let (gpu, counter) = (open(adapter, Features::PIPELINE_CACHE), Counter::default());
    let descriptor = wgpu::PipelineCacheDescriptor { label: None, data: None, fallback: true };
    // SAFETY: only stale or foreign data could harm a driver, and there is none.
    #[expect(unsafe_code)]
    let cache = unsafe { gpu.device().create_pipeline_cache(&descriptor) };
    let mut renderer = renderer(&gpu, counter.options());
    renderer.set_pipeline_cache(cache.clone());
    let frame = frame_of("post", SMALL);
    renderer.prepare(&frame).unwrap();
    let [_, pipelines, cached] = counter.take();
    assert!(pipelines >= frame.passes().count() && cached == pipelines, "{cached} of {pipelines}");
    assert!(cache.get_data().is_some_and(|data| !data.is_empty()));
}
