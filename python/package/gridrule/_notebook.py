"""Pictures for notebooks."""

from base64 import b64encode
from html import escape


def figure(svg: str, caption: str) -> str:
    """A picture with its caption. In an `img`, its ids cannot clash with another's."""
    source = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
    # MathJax would set whatever stands between two of Sokoban's boxes as a formula.
    below = f'<figcaption class="tex2jax_ignore mathjax_ignore">{escape(caption)}</figcaption>'
    return f'<figure style="margin:0"><img alt="The board" src="{source}">{below}</figure>'
