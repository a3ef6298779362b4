"""The blocks that go on views. Adding one takes a module here and its template."""

from typing import TYPE_CHECKING

from common.registry import Registry

if TYPE_CHECKING:
    from analysis.blocks.base import Block

blocks: "Registry[Block]" = Registry(__name__)
