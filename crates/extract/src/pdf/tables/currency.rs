//! Accounts set a currency sign at the left of its cell, often nearer to the amount before it.

use crate::pdf::script;
use crate::pdf::span::Span;

/// From a sign to its amount, in ems.
const MAX_GAP: f32 = 10.0;

/// Moves each sign that stands alone to the amount that is drawn next.
pub(super) fn attach(spans: &mut Vec<Span>) {
    for next in 1..spans.len() {
        let (before, after) = spans.split_at_mut(next);
        let (holder, amount) = (&mut before[next - 1], &mut after[0]);
        let start = holder.gaps.last().map_or(0, |gap| gap.at + 1);
        let mut sign = holder.text[start..].chars();
        let is_amount =
            |(text, ..): (&str, _, _)| script::is_figure(text) || matches!(text, "-" | "–" | "—");
        if sign.next().is_some_and(script::is_currency)
            && sign.next().is_none()
            && (amount.y - holder.y).abs() < 0.3 * amount.size
            && (0.0..MAX_GAP).contains(&((amount.x0 - holder.x1) / amount.size))
            && amount.parts().next().is_some_and(is_amount)
            && holder.cell == amount.cell
        {
            amount.prepend(&holder.text[start..], amount.x0);
            holder.drop_last_part();
        }
    }
    spans.retain(|span| !span.text.is_empty());
}
