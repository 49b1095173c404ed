//! wgpu 30 and wgpu 31 give the same bytes, and the same diagnostics.

use std::collections::BTreeSet;

use twinpass::builtin::{Check, Diagnostics, Options};

#[path = "versions"]
mod v30 {
    use wgpu as api;
    macro_rules! texture_descriptor {
        ($($fields:tt)*) => { api::TextureDescriptor { $($fields)* } };
    }
    pub mod frame;
}

#[path = "versions"]
#[expect(clippy::duplicate_mod, reason = "one source serves both versions")]
mod v31 {
    use wgpu31 as api;
    macro_rules! texture_descriptor {
        ($($fields:tt)*) => {
            api::TextureDescriptor { texture_binding_view_dimension: None, $($fields)* }
        };
    }
    pub mod frame;
}

#[test]
fn a_frame_is_the_same() {
    let constants = &[("twist", 0.7), ("3", 1.0)];
    let frame = v30::frame::draw(&twinpass::instance(), constants);
    let colours = BTreeSet::from_iter(frame.chunks(8));
    assert!(colours.len() > 1000, "only {} colours were drawn", colours.len());
    assert!(frame == v31::frame::draw(&twinpass::instance_31(), constants));
}

#[test]
fn a_diagnostic_is_the_same() {
    let (constants, diagnostics) = (&[("twist", 3e38)], Diagnostics::new());
    let options = Options::new().checks(Check::ALL).report_to(&diagnostics);
    v30::frame::draw(&options.clone().instance(), constants);
    let found = diagnostics.take();
    assert!(found[0].line.as_ref().is_some_and(|line| line.text.contains("twist")), "{found:?}");
    v31::frame::draw(&options.instance_31(), constants);
    // A NaN isn't equal to itself, but its message is.
    assert_eq!(format!("{found:?}"), format!("{:?}", diagnostics.take()));
}
