"""How much one file may unpack to."""

from dataclasses import dataclass

from pdflake.core.errors import DocumentError
from pdflake.core.settings.limits import LimitSettings

# Whatever its ratio, an archive may unpack to this many bytes: a few blank, uncompressed scans shrink a thousandfold.
ALWAYS_ALLOWED = 256 << 20


class PastLimitError(DocumentError):
    pass


@dataclass
class Budget:
    """What one file has unpacked to so far, with all that is nested in it."""

    limits: LimitSettings
    packed: int
    files: int = 0
    unpacked: int = 0

    @property
    def most_bytes(self) -> int:
        """Past this, a member is refused for one reason or another."""
        return min(self.limits.file_mb << 20, max(ALWAYS_ALLOWED, self.limits.archive_ratio * self.packed))

    def spend(self, *, files: int = 0, size: int = 0) -> None:
        self.files, self.unpacked, limits = self.files + files, self.unpacked + size, self.limits
        if self.files > limits.archive_files:
            raise PastLimitError(f"it holds over {limits.archive_files:,} files (limits.archive_files)")
        if self.unpacked > limits.archive_mb << 20:
            raise PastLimitError(f"it unpacks to over {limits.archive_mb:,} MB (limits.archive_mb)")
        if self.unpacked > max(ALWAYS_ALLOWED, limits.archive_ratio * self.packed):
            raise PastLimitError(f"it unpacks to over {limits.archive_ratio:,} times its size (limits.archive_ratio)")
