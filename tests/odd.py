"""A game whose every word would be markup, or code, in some format."""

import json

TITLE = 'Café_50% & \\input{x} $y$ #1 <b>"""</b> ~^ `a` | [l](u)'
DESCRIPTION = "# Héllo ]{ \\end{document} %\n```python\n$$ \\write18{touch ran} <script>"
VALUE, CATCHER, AIR = "\\input{x}", "Kö_nig", '50%&$|*"#'

FILE = f"""
title = {json.dumps(TITLE)}
description = {json.dumps(DESCRIPTION)}
assume = ["b_1 > 0"]
ranking = {json.dumps([VALUE, CATCHER, AIR])}

[oop]
range = {json.dumps([CATCHER])}

[ip]
range = {json.dumps([VALUE, AIR])}
bets = ["b_1"]
"""


def written(folder):
    path = folder / "odd.toml"
    path.write_text(FILE, "utf-8")
    return path
