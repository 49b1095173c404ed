//! A plan as a picture, with the passes from left to right: the pool's pages, main memory's to the
//! same scale, and then a row for each plane.

mod font;
mod output;

use std::ops::Range;

use twinpass_frame::passes::Pass;

use self::font::{ADVANCE, HEIGHT};
use crate::{PAGE_BYTES, Pages, Placement, Plan};

type Colour = [u8; 3];

const PAPER: Colour = [255; 3];
const INK: Colour = [30, 34, 42];
const UNUSED: Colour = [238, 240, 243];
/// Pale enough to write on. Eleven of them, so that the levels of a pyramid don't repeat in step.
const TINTS: [Colour; 11] = [
    [141, 190, 232],
    [247, 186, 124],
    [156, 212, 152],
    [240, 156, 156],
    [196, 174, 228],
    [232, 218, 122],
    [134, 212, 206],
    [238, 176, 214],
    [204, 180, 156],
    [190, 206, 120],
    [172, 182, 198],
];

// Lengths, in the picture's units.
const MARGIN: u32 = 12;
const LINE: u32 = 12;
/// The room for the names of planes.
const GUTTER: u32 = 34 * ADVANCE;
/// The room for their sizes.
const FIGURES: u32 = 30 * ADVANCE;
/// The least that the passes take between them.
const LEAST_WIDTH: u32 = 640;
/// What the two memories take between them.
const MEMORIES_HEIGHT: u64 = 440;

/// The picture of a [`Plan`].
#[derive(Clone, Debug)]
pub struct Timeline {
    size: [u32; 2],
    marks: Vec<Mark>,
}

#[derive(Clone, Debug)]
enum Mark {
    Block {
        across: Range<u32>,
        down: Range<u32>,
        colour: Colour,
    },
    /// From the corner above the start of the text. It may be turned to read upwards.
    Text {
        corner: [u32; 2],
        text: String,
        upwards: bool,
    },
}

impl Timeline {
    /// Draws `plan`, which is of a frame that runs these `passes`.
    pub fn new(title: &str, plan: &Plan, passes: &[&Pass]) -> Self {
        let column = LEAST_WIDTH.div_ceil(passes.len().max(1) as u32).max(2 * LINE);
        let mut sheet = Sheet { plan, passes, column, top: MARGIN, marks: Vec::new() };
        sheet.write([MARGIN, MARGIN], title);
        sheet.top += 2 * LINE;
        sheet.name_passes();
        let (used, main) = (plan.used_pool_pages(), plan.main_pages());
        let pool = format!("fast pool: {} of {} MiB", mib(used), mib(plan.pool_pages));
        sheet.map(&pool, used, |it| &it.pool);
        sheet.map(&format!("main memory: {} MiB", mib(main)), main, |it| &it.main);
        sheet.list_planes();
        Self { size: [sheet.left(passes.len()) + FIGURES, sheet.top + MARGIN], marks: sheet.marks }
    }
}

/// A timeline that is drawn as far down as `top`.
struct Sheet<'a> {
    plan: &'a Plan,
    passes: &'a [&'a Pass],
    /// The width of one pass.
    column: u32,
    top: u32,
    marks: Vec<Mark>,
}

impl Sheet<'_> {
    fn name_passes(&mut self) {
        self.top += self.passes.iter().map(|pass| width(pass.name)).max().unwrap_or(0);
        for (column, pass) in self.passes.iter().enumerate() {
            let corner = [self.left(column) + (self.column - HEIGHT) / 2, self.top];
            self.marks.push(Mark::Text { corner, text: pass.name.into(), upwards: true });
        }
        self.top += LINE / 2;
    }

    /// One memory's `pages`, with the first at the top.
    fn map(&mut self, name: &str, pages: u64, held: fn(&Placement) -> &Pages) {
        let (top, both) = (self.top, self.plan.used_pool_pages() + self.plan.main_pages());
        let level = |page: u64| top + (page * MEMORIES_HEIGHT / both.max(1)) as u32;
        self.write([MARGIN, top], name);
        self.rule_columns(top..level(pages));
        for (placement, colour) in self.plan.placements.iter().zip(TINTS.into_iter().cycle()) {
            let (across, plane) = (self.span(placement), placement.plane);
            let names = [plane.to_string(), plane.lifetime.attachment.pass.into()];
            for run in &held(placement).0 {
                // Each is at least a line, and a hair of paper parts it from the next.
                let down = level(run.start)..(level(run.end) - 1).max(level(run.start) + 1);
                self.marks.push(Mark::Block { across: across.clone(), down: down.clone(), colour });
                self.label(&across, &down, &names);
            }
        }
        self.top = level(pages).max(top + LINE) + LINE;
    }

    fn list_planes(&mut self) {
        let right = self.left(self.passes.len()) + ADVANCE;
        let figures = |cells: [&str; 3]| cells.map(|cell| format!("{cell:>9}")).concat();
        self.write([MARGIN, self.top], "lifetimes");
        self.write([right, self.top], &figures(["pool MiB", "main MiB", "moved"]));
        self.top += LINE;
        self.rule_columns(self.top..self.top + LINE * self.plan.placements.len() as u32);
        for (placement, colour) in self.plan.placements.iter().zip(TINTS.into_iter().cycle()) {
            let Placement { plane, pool, main, .. } = placement;
            let (across, down) = (self.span(placement), self.top + 1..self.top + LINE - 1);
            self.marks.push(Mark::Block { across, down, colour });
            let sizes = [pool.count(), main.count(), plane.traffic_bytes.div_ceil(PAGE_BYTES)];
            let sizes = sizes.map(mib);
            self.write([MARGIN, self.top + 2], &plane.to_string());
            self.write([right, self.top + 2], &figures(sizes.each_ref().map(String::as_str)));
            self.top += LINE;
        }
    }

    /// Writes the first of `names` that fits in a block, whichever way it fits.
    fn label(&mut self, across: &Range<u32>, down: &Range<u32>, names: &[String]) {
        let [wide, tall] = [across, down].map(|side| side.end - side.start);
        let fit = |text: &String| {
            let needed = width(text) + 4;
            let (corner, upwards) = if needed <= wide && HEIGHT < tall {
                ([across.start + 3, down.start + (tall - HEIGHT) / 2], false)
            } else if needed <= tall {
                ([across.start + (wide - HEIGHT) / 2, down.end - 3], true)
            } else {
                return None;
            };
            Some(Mark::Text { corner, text: text.clone(), upwards })
        };
        self.marks.extend(names.iter().find_map(fit));
    }

    fn rule_columns(&mut self, down: Range<u32>) {
        for column in 0..self.passes.len() {
            let across = self.left(column)..self.left(column + 1) - 1;
            self.marks.push(Mark::Block { across, down: down.clone(), colour: UNUSED });
        }
    }

    fn write(&mut self, corner: [u32; 2], text: &str) {
        self.marks.push(Mark::Text { corner, text: text.into(), upwards: false });
    }

    /// The columns of the passes that a plane lives through.
    fn span(&self, placement: &Placement) -> Range<u32> {
        let lifetime = placement.plane.lifetime;
        let edge = |number| self.left(self.passes.partition_point(|pass| pass.number() < number));
        edge(lifetime.first)..edge(lifetime.last + 1) - 1
    }

    fn left(&self, column: usize) -> u32 {
        MARGIN + GUTTER + column as u32 * self.column
    }
}

fn width(text: &str) -> u32 {
    text.chars().count() as u32 * ADVANCE
}

fn mib(pages: u64) -> String {
    format!("{:.1}", (pages * PAGE_BYTES) as f64 / f64::from(1 << 20))
}
