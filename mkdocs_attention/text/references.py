"""How prose and captions refer to a figure."""

import re

INLINE_VALUE = re.compile(r"attention:(\w[\w-]*)\.(\S.*)")
CUE = re.compile(r"attention:(\w[\w-]*)(?:/(.+))?")
