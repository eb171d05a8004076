//! HTML to Markdown: parse, remove what is hidden, select the content, write it.

mod css;
mod dom;
mod embedded;
mod math;
mod metadata;
mod names;
mod openers;
mod page;
mod parse;
mod select;
mod served_markdown;
mod tables;
mod tidy;
pub mod training;
mod visibility;
mod words;
mod write;

use crate::{Extracted, Mode};
use page::Page;
pub(crate) use served_markdown::clean_markdown;

pub(crate) fn convert(html: &str, url: Option<&str>, mode: Mode) -> Extracted {
    let page = Page::read(html, url);
    let selection = match mode {
        Mode::Main => select::main_content(&page),
        Mode::FullPage | Mode::Raw => select::Selection::everything(&page),
    };
    selection.write(page)
}
