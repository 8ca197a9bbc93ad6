"""Text that means something in HTML, SVG, DOT, Mermaid or Markdown."""

from hypothesis import strategies as st

PIECES = [
    *"<>&\"'`\\|[]{}()#;:%$*_~ \t\n\r\0\x1b\u202e\ud800\uffffé漢a1.-",
    *["<script>", "</style>", "</pre>", "</svg>", "<img src=x onerror=y>", '" onclick="y', "&amp;", "&#60;", "]]>"],
    *["\\N", "\\l", "-->", "%%", "$$x$$", "__init__", "fa:fa-user", "#35;", "end", "style a:#f;", "<br>"],
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
