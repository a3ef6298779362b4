"""The export formats. Adding one takes a module here."""

from common.registry import Registry
from exports.formats.base import Format

formats: Registry[Format] = Registry(__name__)
