import mmap

from engine.syzygy.layout import Part

def first_damage(data: mmap.mmap, part: Part) -> int | None: ...
