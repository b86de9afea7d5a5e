import mmap

from engine.searcher.syzygy.layout import Part

def first_damage(data: mmap.mmap, part: Part) -> int | None: ...
