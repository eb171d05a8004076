//! The elements and attributes that extraction tells apart.

macro_rules! names {
    ($(#[$doc:meta])* $kind:ident { $($unnamed:ident)* ; $($variant:ident = $($name:literal)|+),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum $kind { $($unnamed,)* $($variant),* }

        impl $kind {
            pub(super) fn named(name: &[u8]) -> Option<Self> {
                match name {
                    $($($name)|+ => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Also gives the name's place among those that share its kind.
            #[allow(dead_code, reason = "attributes keep their names")]
            pub(super) fn spelled(name: &[u8]) -> Option<(Self, u8)> {
                let kind = Self::named(name)?;
                let names: &[&[u8]] = match kind {
                    $(Self::$variant => &[$($name),+],)*
                    _ => &[],
                };
                Some((kind, names.iter().position(|known| *known == name)? as u8))
            }
        }
    };
}

names! {
    /// What a node is. The unnamed kinds at the start are not HTML's: the parser or a later pass
    /// gives them.
    Tag {
        Document Text Comment Unknown InlineTex DisplayTex Signature LayoutCell Lines;
        A = b"a", Article = b"article", Aside = b"aside", Base = b"base",
        Blockquote = b"blockquote", Body = b"body", Br = b"br", Button = b"button",
        Caption = b"caption", Code = b"code" | b"kbd" | b"samp" | b"tt",
        Dd = b"dd", Del = b"del" | b"s" | b"strike", Details = b"details", Dialog = b"dialog",
        Div = b"div" | b"center" | b"address" | b"hgroup" | b"fieldset" | b"legend" | b"search",
        Dl = b"dl", Dt = b"dt", Em = b"em" | b"i", Figcaption = b"figcaption", Figure = b"figure",
        Footer = b"footer", Form = b"form", Frame = b"frame" | b"iframe" | b"embed",
        H1 = b"h1", H2 = b"h2", H3 = b"h3", H4 = b"h4", H5 = b"h5", H6 = b"h6",
        Head = b"head", Header = b"header", Hr = b"hr", Html = b"html", Img = b"img",
        Input = b"input", Label = b"label", Li = b"li", Link = b"link", Main = b"main",
        Meta = b"meta", Nav = b"nav", Noscript = b"noscript", Ol = b"ol", Option = b"option",
        P = b"p", Pre = b"pre" | b"xmp" | b"listing" | b"plaintext", Q = b"q", Rt = b"rt",
        Script = b"script", Section = b"section", Select = b"select", Small = b"small",
        Span = b"span" | b"font" | b"u" | b"abbr" | b"mark" | b"ins" | b"var" | b"cite" | b"wbr",
        Strong = b"strong" | b"b", Style = b"style", Sub = b"sub", Summary = b"summary",
        Sup = b"sup", Svg = b"svg", Table = b"table", Td = b"td", Template = b"template",
        Textarea = b"textarea", Th = b"th", Time = b"time", Title = b"title", Tr = b"tr",
        RowGroup = b"thead" | b"tbody" | b"tfoot", Ul = b"ul" | b"menu" | b"dir",
        Unrendered = b"audio" | b"video" | b"canvas" | b"datalist" | b"noembed" | b"noframes"
            | b"rp" | b"desc" | b"defs" | b"symbol" | b"metadata" | b"path" | b"source"
            | b"mphantom" | b"annotation-xml",
        Math = b"math", Annotation = b"annotation", Mi = b"mi", Mtext = b"mtext",
        Mfrac = b"mfrac", Msqrt = b"msqrt", Mroot = b"mroot", Msup = b"msup" | b"mover",
        Msub = b"msub" | b"munder", Msubsup = b"msubsup" | b"munderover", Mfenced = b"mfenced",
        Mtable = b"mtable", Mtr = b"mtr", Mtd = b"mtd", Object = b"object",
        Col = b"col", ColGroup = b"colgroup",
    }
}

names! {
    /// The attributes that are found at once; `Dom::attr_named` finds any other. `ElementName`
    /// holds a custom element's name, and `UnknownName` that of any other unknown element.
    /// `Copied` marks a reopened formatting element whose attributes only styles may read.
    Attr {
        ElementName UnknownName Copied Other;
        Alt = b"alt", AltText = b"alttext", AriaExpanded = b"aria-expanded",
        AriaHidden = b"aria-hidden", AriaLabel = b"aria-label",
        AriaLabelledBy = b"aria-labelledby", AriaLevel = b"aria-level", Checked = b"checked",
        Class = b"class", Colspan = b"colspan", Content = b"content", Display = b"display",
        Encoding = b"encoding", Height = b"height", Hidden = b"hidden", Href = b"href", Id = b"id",
        ItemProp = b"itemprop", Name = b"name", Open = b"open", Property = b"property",
        Rel = b"rel", Role = b"role", Rowspan = b"rowspan", Src = b"src", Start = b"start",
        Style = b"style", Type = b"type", Value = b"value", Width = b"width", Media = b"media",
        DateTime = b"datetime", Face = b"face", HttpEquiv = b"http-equiv", ItemType = b"itemtype",
        Lang = b"lang", Reversed = b"reversed", Title = b"title",
        ShadowRoot = b"shadowrootmode",
        Animation = b"data-w-id" | b"data-aos" | b"data-framer-appear-id" | b"data-animate",
        Controls = b"aria-controls" | b"data-target" | b"data-bs-target" | b"popovertarget",
        Toggled = b"x-show" | b"v-show" | b"x-cloak" | b"v-cloak" | b"data-state" | b"data-tab"
            | b"ng-cloak",
        Component = b"data-testid" | b"data-component" | b"data-test" | b"data-section-type"
            | b"data-widget_type" | b"data-elementor-type" | b"data-md-component" | b"slot",
        Language = b"data-lang" | b"data-language" | b"data-code-language",
        LazySrc = b"data-src" | b"data-lazy-src" | b"data-original",
        Tex = b"data-tex" | b"data-latex" | b"data-math",
    }
}

impl Tag {
    /// Whether the element ends the line before it and starts a new one after it.
    #[inline]
    pub(super) fn is_block(self) -> bool {
        use Tag::*;
        self.heading_level().is_some()
            || matches!(
                self,
                Document | Html | Body | Main | Article | Section | Aside | Nav
            )
            || matches!(
                self,
                Header | Footer | Div | P | Pre | Blockquote | Hr | Form | Dialog
            )
            || matches!(
                self,
                Ul | Ol | Li | Dl | Dt | Dd | Figure | Figcaption | Details
            )
            || matches!(
                self,
                Summary | Table | Caption | RowGroup | Tr | Td | Th | Select
            )
            || matches!(self, Textarea | DisplayTex | Signature | Lines)
    }

    #[inline]
    pub(super) fn heading_level(self) -> Option<u8> {
        let level = (self as u8).wrapping_sub(Tag::H1 as u8);
        (level < 6).then(|| level + 1)
    }

    /// Whether the node's payload is text of any kind.
    #[inline]
    pub(super) fn holds_text(self) -> bool {
        self.is_text() || self == Tag::Comment
    }

    /// Whether the node holds text to read, where an element holds attributes.
    #[inline]
    pub(super) fn is_text(self) -> bool {
        matches!(self, Tag::Text | Tag::InlineTex | Tag::DisplayTex)
    }
}
