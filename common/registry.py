import pkgutil
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib import import_module
from typing import Generic, Protocol, TypeVar


class Entry(Protocol):
    key: str
    position: int


EntryT = TypeVar("EntryT", bound=Entry)
ClassT = TypeVar("ClassT", bound=type)


class Registry(Mapping[str, EntryT], Generic[EntryT]):
    """Entries by their stable keys, in order of `position`, found anywhere in one package."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._registered: list[EntryT] = []

    def register(self, entry_class: ClassT) -> ClassT:
        self._registered.append(entry_class())
        return entry_class

    @cached_property
    def _entries(self) -> dict[str, EntryT]:
        package = import_module(self._package)
        for module in pkgutil.walk_packages(package.__path__, f"{self._package}."):
            import_module(module.name)
        ordered = sorted(self._registered, key=lambda entry: (entry.position, entry.key))
        return {entry.key: entry for entry in ordered}

    def __getitem__(self, key: str) -> EntryT:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)
