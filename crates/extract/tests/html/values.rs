//! Numbers, signs and labels read as a person sees them.

use crate::check;

#[test]
fn raised_and_lowered_text_never_joins_a_number() {
    check(&[
        (
            "10<sup>6</sup>, 10<sup><i>−n</i></sup>, 2<sup> 8 </sup>",
            "10^6, 10^−n, 2 ^8",
        ),
        (
            "x<sup>2</sup>y 2<sup>n+1</sup> 2<sup>2<sup>3</sup></sup>",
            "x^(2)y 2^(n+1) 2^2^3",
        ),
        (
            "45<sup><a href=#n>2</a></sup> 7<a href=#m><sup>3</sup></a>",
            "45[2] 7[3]",
        ),
        ("45<a href=#n>2</a>, see <a href=#n>3</a>", "45[2], see 3"),
        ("9<sup><a href=#n>[4]</a></sup> 4<sup>th</sup>", "9[4] 4th"),
        (
            "H<sub>2</sub>O 101<sub>2</sub> V<sub>max</sub>",
            "H₂O 101_2 V_max",
        ),
        ("1<sup>3</sup>/<sub>4</sub> cups", "1 3/4 cups"),
        ("<code>2<sup>32</sup></code>", "`2^32`"),
    ]);
}

#[test]
fn struck_text_is_marked_wherever_it_stands() {
    check(&[
        ("<s>120</s>95 euros", "~~120~~ 95 euros"),
        ("was<del>$40</del>now", "was ~~$40~~ now"),
        ("colo<del>u</del>r", "colo~~u~~r"),
        ("<code>n = <del>1</del>2</code>", "`n = ~~1~~2`"),
    ]);
}

#[test]
fn list_items_have_the_labels_that_a_browser_draws() {
    check(&[
        (
            "<ol reversed><li>a<li>b<ol><li>c</ol><li>d</ol>",
            "3. a\n2. b\n   1. c\n1. d",
        ),
        (
            "<ol reversed start=1><li>a<li>b<li>c</ol>",
            "1. a\n0. b\n- -1. c",
        ),
        ("<ol><li value=7>a<li hidden>b<li>c</ol>", "7. a\n8. c"),
        ("<ol type=a start=26><li>x<li>y</ol>", "- z. x\n- aa. y"),
        (
            "<ol type=I start='4.'><li>x<li type=i>y<li><li>z</ol>",
            "- IV. x\n- v. y\n- VII. z",
        ),
        (
            "<ol type=A><li><pre>x</pre></ol>",
            "- A.\n\n  ```\n  x\n  ```",
        ),
    ]);
}
