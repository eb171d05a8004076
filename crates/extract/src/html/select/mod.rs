//! Selects a page's main content.

mod blocks;
mod byline;
mod clutter;
mod cuts;
mod decide;
mod features;
mod forest;
mod generators;
mod headings;
mod inherit;
mod labels;
mod left_out;
mod lexicon;
mod model;
mod outskirts;
mod parts;
mod pictures;
mod regions;
mod selection;
mod strays;
mod sums;
mod text;
mod threads;
mod title;
mod tokens;

use super::page::Page;
pub(super) use blocks::Blocks;
use cuts::BAR;
pub(super) use features::Survey;
pub use forest::{Columns, DEPTH, Forest, LEVELS, Tree};
pub(super) use lexicon::terms;
pub use lexicon::{Lexicon, Term};
pub use model::{Model, blend};
pub(super) use regions::Regions;
pub(super) use selection::Selection;
pub use tokens::Token;

pub(super) fn main_content(page: &Page) -> Selection {
    Selection::main_content(page, |blocks, regions| {
        model::MODEL.score(page, blocks, regions)
    })
}
