//! Rows mean little without their table's header and caption.

const MAX_CAPTION_BYTES: usize = 400;
const MAX_HEADER_BYTES: usize = 2000;

/// If a row starts at `offset`, the caption and the header lines that come before it. Else nothing.
pub(super) fn table_head(text: &str, offset: usize) -> String {
    let (before, passage) = text.split_at(offset);
    if !passage.starts_with('|') || !(before.is_empty() || before.ends_with('\n')) {
        return String::new();
    }
    let rows = before
        .split_inclusive('\n')
        .rev()
        .take_while(|line| line.starts_with('|'));
    let (above, rows) = before.split_at(before.len() - rows.map(str::len).sum::<usize>());
    let header: usize = rows.split_inclusive('\n').take(2).map(str::len).sum();
    let header = if header <= MAX_HEADER_BYTES {
        &rows[..header]
    } else {
        ""
    };

    // The converters put a caption in the paragraph before its table.
    let paragraph = above.trim_end().rsplit('\n').next().unwrap_or_default();
    match paragraph.len() {
        1..=MAX_CAPTION_BYTES if !paragraph.starts_with(['#', '|', '`', '<']) => {
            format!("{paragraph}\n\n{header}")
        }
        _ => header.into(),
    }
}
