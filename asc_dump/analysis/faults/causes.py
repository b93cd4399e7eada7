"""The mistakes in a kernel that can lie behind a fault, and how to check for each."""

from __future__ import annotations

from typing import NamedTuple


class Cause(NamedTuple):
    likely: str
    check: str


# The kernel stopped, or never did

HANG = Cause(
    "A core never finished: a loop that does not end, a WaitFlag, DeQue or AllocTensor that nothing answers, or a "
    "barrier that not every block reaches.",
    "Print a line before and after each wait, to see where each block stops.",
)
TRAP = Cause(
    "The kernel stopped itself, with a failed assert or Trap().",
    "Look for an [ASSERT] line in the program's own output; none here belongs to this fault.",
)
TRAP_OR_HANG = Cause(
    "A failed assert or Trap(), or else a loop or wait that never finished. No status in this log tells which.",
    "Look for an [ASSERT] line in the program's own output, and for the error code that the program got.",
)
BYSTANDER = Cause(
    "Another core of this kernel had an error, and these were only stopped with it.",
    "Fix that fault first.",
)
HOLDER = Cause("This kernel never finished, and held the cores that another one waited for.", HANG.check)
WAITER = Cause(
    "This kernel may only have waited for cores that another one held.",
    "Fix the kernel that held them first.",
)

# Not the kernel

HARDWARE = Cause(
    "The hardware, not the kernel: a memory, register or link failed its check.",
    "Run on another device, and look at this one's health with npu-smi.",
)
REMOTE = Cause(
    "An access to global memory got no answer: a copy had a bad address, or another device or its link failed.",
    "Check the offsets of the last kernel's copies. With several devices, inspect the logs of the other ranks too.",
)
BAD_CODE = Cause(
    "The core ran something that is not the kernel's code: the stack was overwritten, the binary was unloaded or is "
    "for another chip, or the compiler has a bug.",
    "Check the indices of local arrays, and that the kernel was built for this chip by the CANN version that runs it.",
)
AICPU = Cause(
    "The AI CPU kernel returned an error or crashed, often on inputs that it does not accept.",
    "Check its shapes, types and indices. Its own messages are in the device log, beside the plog.",
)

# Addresses

BUFFERS = Cause(
    "The buffers of InitBuffer add up to more than UB, or leave no room for a call such as Gelu or Tanh to work in.",
    "Add up each InitBuffer's size times its number of buffers, and shrink the tile until the sum is below UB's size "
    "(192 KiB on the A2 and A3).",
)
CUBE_BUFFERS = Cause(
    "The tiles add up to more than L0 or L1, or the buffers of InitBuffer to more than UB.",
    "For each of those memories, add up each InitBuffer's size times its number of buffers, and shrink the tiles.",
)
INDEX = Cause(
    "GetValue, SetValue or a pointer had a bad index, or the stack overflowed.",
    "Assert that each computed index is below its tensor's size.",
)
LOCAL_INDEX = Cause(
    "GetValue, SetValue or a pointer went past the end of UB: its index is bad, or the buffers add up to more than UB.",
    "Add up each InitBuffer's size times its number of buffers, and assert that each computed index is in range.",
)
BUFFERS_OR_INDEX = Cause(
    "The buffers of InitBuffer add up to more than UB, or GetValue, SetValue or a pointer had a bad index.",
    LOCAL_INDEX.check,
)
GLOBAL = Cause(
    "A copy left its global tensor, through a wrong offset, length, tail tile or index, or a null or freed pointer.",
    "Print each block's offset and length, and compare their sum with the tensor's size.",
)
LOCAL = Cause(
    "A copy overran its local buffer: its count or stride is too large, or the buffers add up to more than UB.",
    "Compare the DataCopy's count, in elements, with InitBuffer's size, in bytes. Then add up all the buffers.",
)
VECTOR = Cause(
    "A vector call's count, repeats or stride ran past the end of UB, or the buffers add up to more than UB.",
    "Compare the call's count and strides with the sizes of its tensors. Then add up all the buffers.",
)
THREAD = Cause(
    "A thread's index left its array, or a pointer is null or freed.",
    "Check the bounds test of the last block's threads; the simulate command finds such accesses on a CPU.",
)
TILE = Cause(
    "A matmul tile is too large for that buffer.",
    "Compare baseM, baseN and baseK, times the element size, with the buffer's size.",
)
DYNAMIC_UB = Cause(
    "The launch asked for more dynamic UB than a core has.",
    "Lower the dynamic UB size of the launch or of the tiling function.",
)
ALIGNMENT = Cause(
    "A local tensor's offset is no multiple of 32 bytes, or an address does not suit its type.",
    "Check each tensor[offset]: the offset times the element size must divide by 32.",
)
STACK = Cause(
    "The stack overflowed: local arrays are too large, or calls, branches or loops nest too deeply.",
    "Move large local arrays into UB, and flatten the deepest nesting.",
)
BOUNDS = Cause("An access left its buffer.", "Compare the access's offset and length with the buffer's size.")
POINTER = Cause("A pointer is null or an index is wild.", "Run the CPU build under gdb, and look at that frame.")

# Order

RACE = Cause(
    "Two pipes used one address at once: a barrier, or a set and wait pair, is missing.",
    "Add PipeBarrier<PIPE_ALL>() between the steps; if the fault goes, narrow it down.",
)
L0C_RACE = Cause(
    "L0C was read before the cube had finished with it, for want of a wait. Failing that, the hardware.",
    "Add PipeBarrier<PIPE_ALL>() between Mmad and Fixpipe. If the fault stays, run on another device.",
)
FLAGS = Cause(
    "A cross-core flag was set many more times than it was waited for.",
    "Pair each CrossCoreSetFlag with one CrossCoreWaitFlag.",
)
EVENTS = Cause(
    "Sets and waits do not pair up, or two pairs share an event id.",
    "Give each set one wait, with the same pipes and id, on every path through the loop.",
)
STALE = Cause(
    "An atomic operation met a value that a scalar store had left in the data cache.",
    "Call DataCacheCleanAndInvalid on that address between the store and the atomic operation.",
)
DIVERGED = Cause(
    "The warps of a block did not end in the same way.",
    "Check that every thread reaches each barrier; the simulate command finds those that do not.",
)
UNSET = Cause(
    "Memory was read before anything wrote it.",
    "Check that a copy fills all that is read, and that DeQue comes before the read.",
)
OWNERSHIP = Cause(
    "A local tensor was used outside its life, or freed never or twice.",
    "Pair each AllocTensor with one FreeTensor, and each EnQue with one DeQue.",
)

# Arguments and values

BURST = Cause(
    "A copy's length or block count is out of range. A length under 32 bytes often rounds down to 0.",
    "Print the copy's length on the last tile, and use DataCopyPad for less than 32 bytes.",
)
EMPTY = Cause("A vector call had no elements, as on an empty tail.", "Skip the call when its count is 0.")
OVERLAP = Cause(
    "A vector call's operands overlap in a way that it does not allow, or its destination stride is 0.",
    "Check the call's strides, and give it a destination of its own.",
)
WINDOW = Cause(
    "A convolution's feature map, filter, stride or padding do not fit one another or L1.",
    "Print the parameters of LoadData, and compare them with the limits in its documentation.",
)
ARGUMENT = Cause(
    "An API call has an argument outside its range.",
    "Compare the call's counts, repeats and strides with the limits in its documentation.",
)
UNSORTED = Cause("An input of a merge sort was not sorted.", "Sort each list before MrgSort, in descending order.")
ZERO = Cause("A divisor is zero, often a field of the tiling data.", "Print the tiling data as the kernel starts.")
VALUES = Cause(
    "An operand is infinite, NaN or outside the function's domain.",
    "Dump the call's inputs with DumpTensor, and check that they were written first.",
)
