//! Decides about a thread as a whole.

use std::ops::Range;

use super::{Post, Thread};
use crate::html::metadata::Metadata;
use crate::html::select::sums::Sums;
use crate::html::select::{Blocks, Regions};

/// With less prose than this beside it, a thread is all that the page has.
const MIN_OTHER_WORDS: f32 = 30.0;
/// An article of this length is what its page is for, however long the comments.
const ARTICLE_WORDS: f32 = 150.0;

impl Thread {
    /// Keeps all posts if the thread is what the page is for, and drops all if they are comments
    /// on something else. Returns the thread if it is kept.
    pub fn settle(
        self,
        metadata: &Metadata,
        blocks: &Blocks,
        regions: &Regions,
        title: Option<usize>,
        kept: &mut [bool],
    ) -> Option<Self> {
        let prose = Sums::new(blocks.list.iter().enumerate().map(|(at, block)| {
            f32::from(blocks.is_prose(block) && regions.first_copies[at] == at) * block.words as f32
        }));
        let chosen = Sums::new((0..kept.len()).map(|at| prose.at(at) * f32::from(kept[at])));
        let is_outermost = |post: &&Post| {
            post.parent
                .is_none_or(|parent| blocks.dom.end(self.posts[parent].node) <= post.node)
        };
        let runs = Vec::from_iter(
            self.posts
                .iter()
                .filter(is_outermost)
                .map(|post| blocks.inside(post.node)),
        );
        let [inside, chosen_inside] =
            [&prose, &chosen].map(|sums| runs.iter().map(|run| sums.over(run)).sum::<f32>());
        let outside = chosen.total() - chosen_inside;

        let is_declared =
            metadata.declares(&["Discussion", "QAPage"]) || has_forum_address(metadata);
        let is_article = !is_declared && metadata.is_article();
        let is_product = metadata.is_product() || metadata.declares(&["Recipe"]);
        // An article's sections, or the article and its teasers, can pass for posts.
        let has_story = runs
            .iter()
            .any(|run| chosen.over(run) > ARTICLE_WORDS.max(chosen.total() * 0.6));
        let is_story = is_article
            && (has_story && outside < ARTICLE_WORDS
                || outside >= ARTICLE_WORDS && chosen_inside > outside && !self.is_named_comments);
        let parts = self.posts.iter().flat_map(|post| &post.parts);
        let written: f32 = parts.map(|&part| chosen.over(&blocks.inside(part))).sum();
        let words = blocks.kept_words(kept);
        let parts = self.posts.iter().flat_map(|post| &post.parts);
        let written_words: f32 = parts.map(|&part| words.over(&blocks.inside(part))).sum();
        let is_lossy = written < chosen_inside * 0.8
            || (!self.is_named
                && written_words * 3.0 < runs.iter().map(|run| words.over(run)).sum());
        let is_main = match () {
            () if is_story || (is_article && !self.is_named) => return None,
            () if is_declared || outside < MIN_OTHER_WORDS => true,
            () if is_article && outside >= ARTICLE_WORDS => false,
            () if chosen_inside * 2.0 > inside || chosen_inside > outside => true,
            () => !is_product && !is_article && (self.opening.is_some() || inside > outside * 2.0),
        };
        if is_main && is_lossy {
            // The bodies were not found, so the posts stay as the page has them.
            for at in runs.into_iter().flatten() {
                kept[at] |= prose.at(at) > 0.0;
            }
            return None;
        }
        self.mark(blocks, regions, runs, is_main, kept);
        if is_main {
            self.drop_preamble(blocks, title, kept);
            self.drop_sequel(blocks, regions, title, kept);
        }
        is_main.then_some(self)
    }

    fn mark(
        &self,
        blocks: &Blocks,
        regions: &Regions,
        runs: Vec<Range<usize>>,
        is_main: bool,
        kept: &mut [bool],
    ) {
        let mut copies = vec![0; kept.len()];
        runs.iter()
            .cloned()
            .flatten()
            .for_each(|at| copies[regions.first_copies[at]] += 1);
        for at in runs.into_iter().flatten() {
            // A link that nearly every post has is a button.
            let is_button = copies[regions.first_copies[at]] >= (self.posts.len() * 4 / 5).max(3)
                && blocks.link_share(&blocks.list[at]) > 0.9;
            kept[at] = is_main && !is_button;
        }
        if let Some(opening) = self.opening.filter(|_| is_main) {
            kept[blocks.inside(opening)].fill(true);
        }
    }

    /// A sidebar's prose or a site's notice scores as well as a post, but stands before the title.
    fn drop_preamble(&self, blocks: &Blocks, title: Option<usize>, kept: &mut [bool]) {
        if let Some(title) = title.filter(|&title| title < blocks.inside(self.posts[0].node).start)
        {
            kept[..title].fill(false);
        }
    }

    /// Past the box of the posts come other threads. What has the markup of this one's text stays,
    /// since it may be a post without an author.
    fn drop_sequel(
        &self,
        blocks: &Blocks,
        regions: &Regions,
        title: Option<usize>,
        kept: &mut [bool],
    ) {
        let first = blocks.inside(self.posts[0].node).start;
        let ends = self.posts.iter().map(|post| blocks.inside(post.node).end);
        let Some(last) = ends.max().filter(|&last| first < last) else {
            return;
        };
        let end = regions.holder(&(first..last - 1)).blocks.end.max(last);
        let mut is_text = vec![false; regions.kind_count];
        for at in title.unwrap_or(0).min(first)..end {
            is_text[regions.kinds[at] as usize] |= kept[at];
        }
        let mut is_post = vec![false; regions.list.len()];
        for at in (end..kept.len()).filter(|&at| is_text[regions.kinds[at] as usize]) {
            is_post[regions.views[at][0] as usize] = true;
        }
        for (kept, views) in kept.iter_mut().zip(&regions.views).skip(end) {
            *kept &= is_post[views[0] as usize];
        }
    }

    pub fn first_author(&self) -> &str {
        &self.posts[0].header.author
    }
}

/// Forum software names its pages in English, whatever the language of the site.
fn has_forum_address(metadata: &Metadata) -> bool {
    const WORDS: &str = "forum forums bbs thread threads showthread viewtopic discuss discussion \
        discussions comments questions";
    // Magazines use these too.
    const WEAK_WORDS: &str = "topic topics question community";
    let Some(url) = &metadata.url else {
        return false;
    };
    let host = url.host_str().unwrap_or_default().split('.').take(1);
    // The last part of a path is made from the title, unless it names a script.
    let (folders, last) = url
        .path()
        .trim_end_matches('/')
        .rsplit_once('/')
        .unwrap_or_default();
    let mut names = host
        .chain(folders.split('/'))
        .chain(last.strip_suffix(".php"));
    let is_article = metadata.is_article();
    let weak = WEAK_WORDS.split(' ').filter(|_| !is_article);
    names.any(|name| {
        WORDS
            .split(' ')
            .chain(weak.clone())
            .any(|word| word == name)
    })
}
