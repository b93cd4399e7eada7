"""Bounds that keep a damaged field from deciding how much is allocated or printed. See docs/limits.md."""

KIB = 1 << 10
MIB = 1 << 20

MAX_RING = 64 * MIB  # the device's own limit, and so the largest record
MAX_FORMAT = 1 * MIB
MAX_FIELD = 65_535  # a conversion's width or precision
MAX_MESSAGE = 16 * MIB
MAX_MISSING_SHOWN = 65_536  # dashes that stand for elements which a shape promises and the data lacks
MAX_LOG_LINE = 64 * MIB
MAX_OPEN_FAULTS = 20_000  # that wait for later lines of their log
MAX_UNPAIRED = 100_000  # records of each kind that wait for their copy in a plog
MAX_UNPAIRED_TEXT = 16 * MIB  # the same, while no plog has shown a record
MAX_WRAPPER_HEAD = 1 * MIB
