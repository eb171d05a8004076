//! Pages whose content is at another address.

use crate::{assert_text, check, full_page, main_content};

#[test]
fn a_frame_that_holds_content_is_a_link() {
    check(&[
        (
            "<iframe src=/r.pdf title=Report height=900></iframe>",
            "[Frame: Report](https://example.org/r.pdf)",
        ),
        (
            "<frameset><frame src=/a><frame src=/b></frameset>",
            "[Frame](https://example.org/a) [Frame](https://example.org/b)",
        ),
        (
            "<object data=/a.pdf></object><p><embed src=/b.pdf>",
            "[Frame](https://example.org/a.pdf)\n\n[Frame](https://example.org/b.pdf)",
        ),
        (
            "a<iframe src=/t width=1></iframe><iframe src=/t hidden></iframe><iframe src=about:blank></iframe>",
            "a",
        ),
    ]);
    let page = main_content(
        "<nav><a href=/>Home</a><iframe src=/menu></iframe></nav><h1>Report</h1><iframe src=/r></iframe>",
    );
    assert_text(&page, &["(https://example.org/r)"], &["/menu"]);
}

#[test]
fn a_refresh_names_its_target_and_only_a_prompt_one_forwards() {
    let page = |delay| {
        full_page(&format!(
            "<base href=/new/><meta http-equiv=Refresh content='{delay};URL=b'>Moved."
        ))
    };
    assert_eq!(
        page(0).refresh.as_deref(),
        Some("https://example.org/new/b")
    );
    assert_eq!(page(30).refresh, None);
    for delay in [0, 30] {
        assert_eq!(
            page(delay).text,
            "Moved.\n\nThis page forwards to <https://example.org/new/b>"
        );
    }
}

#[test]
fn a_frame_that_holds_its_own_document_gives_its_text() {
    check(&[(
        "a<iframe srcdoc='<h2>b</h2><p hidden>Secret'></iframe>c<iframe width=1 srcdoc=Secret></iframe>",
        "a\n\n## b\n\nc",
    )]);
}

#[test]
fn inline_frames_past_a_limit_are_counted() {
    let frames: String = (1..=258)
        .map(|n| format!("<iframe srcdoc='<p>Bay {n}.'></iframe>"))
        .collect();
    let nested = "<iframe srcdoc='Bay 256.<iframe srcdoc=\"Bay 257.\"></iframe>'></iframe>";
    for (html, count) in [(&*frames, "2 inline frames"), (nested, "1 inline frame,")] {
        let page = full_page(html);
        assert_text(&page, &["Bay 256."], &["Bay 257."]);
        assert!(
            page.notes[0].to_string().contains(count),
            "{:?}",
            page.notes
        );
    }
}

#[test]
fn a_refresh_for_readers_without_scripts_is_named_and_not_followed() {
    let page = full_page(
        "<noscript><meta http-equiv=refresh content=0;/b></noscript><script>go()</script>",
    );
    assert_text(&page, &["<https://example.org/b>"], &[]);
    assert_eq!(page.refresh, None);
}
