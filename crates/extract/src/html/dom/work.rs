//! Counts the nodes and bytes that passes read, for the test that conversion is linear.

#[cfg(test)]
thread_local! {
    pub(super) static WORK: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

#[inline(always)]
pub(in crate::html) fn count_work(_steps: usize) {
    #[cfg(test)]
    WORK.set(WORK.get() + _steps);
}

#[cfg(test)]
mod tests {
    use super::WORK;
    use crate::{Mode, Source, extract};

    /// What a page starts with. The part between bars is repeated, with `N` counting up.
    const STARTS: &[&str] = &[
        "<p><b class='|c |'>x",
        "<p><b class='|cN |'>x",
        "<p><b style='|color:red;|'>x",
        "<p><a href='/|a|'>x",
        "<p><b |aN |>x",
        "<a href='/|a|'><div>",
        "<base href='/|a|/'>",
        "<style>.a .b, .a p {display:none}</style><div class='|cN |'>",
        "<style>|.a .b:nth-child(N){display:none}|</style><div class=a>",
        "<style>|.b{opacity:.N}|.b{display:flex}</style>",
        "<style>.a ~ p, [title*=z] p {display:none}</style><div title='|t|'>",
        "<div class='|cN |' role=table>",
        "<table><tr>|<th>N|",
        "<ol reversed type=i>|<li>x|",
        "|<figure>|",
        "|<div role=row>|",
        "|<sup>|",
        "<h1>|word |</h1>",
        "<pre>|<s>|",
    ];

    /// What then follows many times.
    const REPEATS: &[&str] = &[
        "<p>tides",
        "<p class=b>$tides",
        "<p><img alt=N>",
        "<a href=N>tides</a>",
        "<pre>tides</pre>",
        "<span class=b hidden>one two three four five six</span>",
        "<span class=N>1</span><span aria-hidden=true>1</span>",
        "<div>tides</div><i class=icon-check></i><i class=icon-x></i>",
        "<tr><td colspan=900>tides<td rowspan=0>z",
        "<iframe src=N></iframe>",
        "\n\n# tides\n",
        "\n\n<script>N</script>\n",
    ];

    /// The steps taken and the bytes given back.
    fn cost(start: &str, repeat: &str, times: usize, content_type: &str) -> [usize; 2] {
        let many = |part: &str| {
            (0..times)
                .map(|n| part.replace('N', &n.to_string()))
                .collect::<String>()
        };
        let parts: Vec<_> = start.split('|').collect();
        let body = [parts[0], &many(parts[1]), parts[2], &many(repeat)].concat();
        let source = Source {
            bytes: body.as_bytes(),
            content_type: Some(content_type),
            url: Some("https://example.org/"),
        };
        WORK.set(0);
        let page = extract(source, Mode::Main).unwrap();
        [WORK.get(), crate::wire::encode(&page).unwrap().len()]
    }

    #[test]
    fn ten_times_the_input_takes_about_ten_times_the_work() {
        let mut random = fastrand::Rng::with_seed(4);
        for start in STARTS {
            for repeat in [
                REPEATS[1],
                REPEATS[random.usize(..REPEATS.len())],
                REPEATS[random.usize(..REPEATS.len())],
            ] {
                let kind = if repeat.starts_with('\n') {
                    "text/markdown"
                } else {
                    "text/html"
                };
                let [small, large] = [300, 3000].map(|times| cost(start, repeat, times, kind));
                // The allowances are the budgets that every page starts with.
                for (place, allowance) in [500_000, 200_000].into_iter().enumerate() {
                    assert!(
                        large[place] <= 20 * small[place] + allowance,
                        "{start} then {repeat}: {small:?}, {large:?}"
                    );
                }
            }
        }
    }
}
