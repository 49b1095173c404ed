//! The HTML file as text. What it shows is tested in a browser, by `page/check`.

use twinpass_picture::{Format, Texel};
use twinpass_store::{Entry, Run};

#[test]
fn a_report_holds_its_run_and_no_name_becomes_markup() {
    let name = "</script><script>alert(1)</script><!--\n\u{2028}".to_owned();
    let entry = Entry { name: name.clone(), ..Entry::default() };
    let run = Run { adapters: vec![name], entries: vec![entry], ..Run::default() };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/report.html");
    twinpass_report::write_html(&path, &run).unwrap();

    let html = std::fs::read_to_string(path).unwrap();
    assert_eq!(twinpass_store::extract(html.as_bytes()), Ok(run));
    assert!(!html.contains("<script>") && !html.contains("<!--"));
    assert!(!html.contains("://") && html.contains("connect-src 'none'"));
}

/// The page's tests hold its own decoding to the same file.
#[test]
fn the_sample_texels_have_the_values_and_distances_that_the_page_is_held_to() {
    let mut state = 1_u32;
    let mut lines = Vec::new();
    // Noise, then patterns that are denormal, and NaN or the most that fits.
    for (keep, set) in [(u32::MAX, 0), (0x0003_8003, 0), (0x8000_0001, 0x7fff_7ffe)] {
        for &format in Format::ALL {
            let mut word = |keep, set| {
                state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
                (state.rotate_left(16) & keep | set) & u32::MAX >> (32 - 8 * format.bytes().min(4))
            };
            let pair = [(keep, set), (u32::MAX, 0)]
                .map(|(keep, set)| Texel { format, words: [(); 4].map(|()| word(keep, set)) });
            if keep == u32::MAX || format!("{format:?}").to_lowercase().contains("float") {
                lines.push(line(pair));
            }
        }
    }
    let text = lines.join("\n");
    assert!(
        include_str!("../../page/tests/texels.txt").lines().eq(&lines),
        "it should be:\n{text}"
    );
}

/// The format, the words of both texels, the first one's values, and its distances to the second.
fn line([first, second]: [Texel; 2]) -> String {
    let words = [first, second].into_iter().flat_map(|it| it.words[..it.format.words()].to_vec());
    let steps = |steps| if steps == u64::MAX { "inf".into() } else { format!("{steps}") };
    let columns: [Vec<String>; 3] = [
        words.map(|word| format!("{word:#x}")).collect(),
        first.values().map(|value| format!("{value:?}")).collect(),
        first.steps_to(second).map(steps).collect(),
    ];
    format!("{:?} | {}", first.format, columns.map(|it| it.join(" ")).join(" | "))
}
