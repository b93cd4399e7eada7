"""Each mode of load and store against numpy."""

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.registers.harness import SIZE, FunctionLines, bits_of, random_bytes, random_masks, seeded

pytestmark = needs_compiler


def unsigned(bits):
    return np.dtype(f"u{bits // 8}")


# The bits of an element, the least alignment, and the register from the elements in UB.
LOADS = {
    "NORM": (8, 32, lambda x: x),
    **{f"BRC_B{bits}": (bits, bits // 8, lambda x: x[:1].repeat(256)) for bits in (8, 16, 32)},
    **{f"US_B{bits}": (bits, 32, lambda x: x.repeat(2)) for bits in (8, 16)},
    **{f"DS_B{bits}": (bits, 32, lambda x: x[::2].copy()) for bits in (8, 16)},
    **{f"UNPACK_B{bits}": (bits, 32, lambda x: x.astype(f"u{2 * x.itemsize}")) for bits in (8, 16, 32)},
    "UNPACK4_B8": (8, 32, lambda x: x.astype("u4")),
    "BLK": (8, 32, lambda x: np.tile(x[:32], 8)),
    "E2B_B16": (16, 16, lambda x: x.repeat(16)),
    "E2B_B32": (32, 32, lambda x: x.repeat(8)),
}
# The bits of a lane, and those that are stored of it.
STORES = {
    **{f"NORM_B{bits}": (bits, bits) for bits in (8, 16, 32)},
    **{f"PACK_B{bits}": (bits, bits // 2) for bits in (16, 32, 64)},
    "NORM": (64, 64),
    "PACK4_B32": (32, 8),
}
WIDTHS = [8, 16, 32]
# The types of the register, of UB and of the indices.
GATHERS = [
    ("RegTensor<uint16_t>", 8, "RegTensor<uint16_t>"),
    ("RegTensor<uint16_t>", 16, "RegTensor<uint16_t>"),
    ("RegTensor<uint32_t>", 32, "RegTensor<uint32_t>"),
    ("RegTensor<uint64_t>", 64, "RegTensor<uint32_t>"),
    ("RegTensor<uint64_t>", 64, "RegTensor<uint64_t>"),
    ("Pair<uint64_t>", 64, "RegTensor<uint32_t>"),
    ("Pair<uint64_t>", 64, "Pair<uint64_t>"),
]


def load(mode):
    kind = f"uint{LOADS[mode][0]}_t"
    return f"RegTensor<{kind}> r; LoadAlign<{kind}, LoadDist::DIST_{mode}>(r, at<{kind}>(1, n[0])); keep(r)"


def load_two(bits):
    return f"""using T = uint{bits}_t; RegTensor<T> even, odd;
        LoadAlign<T, LoadDist::DIST_DINTLV_B{bits}>(even, odd, at<T>(1)); keep(even); keep(odd, 256)"""


def store(mode, bits):
    return (
        f"using T = uint{bits}_t; StoreAlign<T, StoreDist::DIST_{mode}>(at<T>(0, n[0]), from<RegTensor<T>>(1), given())"
    )


def store_two(bits):
    return f"""using T = uint{bits}_t; using R = RegTensor<T>;
        StoreAlign<T, StoreDist::DIST_INTLV_B{bits}>(at<T>(0), from<R>(1), from<R>(2), given())"""


def gather(register, bits, indices):
    return f"{register} r; Gather(r, at<uint{bits}_t>(1), from<{indices}>(2), given()); keep(r)"


def scatter(register, bits, indices):
    source = "RegTensor<uint8_t>" if bits == 8 else register
    return f"Scatter(at<uint{bits}_t>(0), from<{source}>(1), from<{indices}>(2), given())"


def load_mask(mode):
    return f"MaskReg m; LoadAlign<uint8_t, MaskDist::DIST_{mode}>(m, at<uint8_t>(1)); keep(m)"


# Each copies the first 768 bytes of tensor 1, by another way to step through them.
COPIES = [
    f"""using T = int16_t; RegTensor<T> r, s; MaskReg all = CreateMask<T>(); UnalignReg in, out; AddrReg a;
    T *source = at<T>(1), *target = at<T>(0); {steps}"""
    for steps in [
        "for (int i = 0; i < 3; ++i) LoadAlign<T, UPDATE>(r, source, 128), StoreAlign<T, UPDATE>(target, r, 128, all)",
        "for (int i = 0; i < 3; ++i) DataCopy<T, UPDATE>(r, source, 128), DataCopy<T, UPDATE>(target, r, 128, all)",
        """constexpr auto ADDED = PostLiteral::POST_MODE_NORMAL; for (int i = 0; i < 384; i += 128)
        LoadAlign<T, ADDED>(r, source, i), StoreAlign<T, ADDED>(target, r, i, all)""",
        """for (int i = 0; i < 2; ++i) for (int j = 0; j < 2; ++j)
        a = CreateAddrReg<T>(i, 128, j, 128), LoadAlign(r, source, a), StoreAlign(target, r, a, all)""",
        """constexpr auto BLOCKS = DataCopyMode::DATA_BLOCK_COPY; for (int i = 0; i < 3; ++i)
        LoadAlign<T, BLOCKS, UPDATE>(r, source, 1, 8, all), StoreAlign<T, BLOCKS, UPDATE>(target, r, 1, 8, all)""",
        """for (int i = 0; i < 2; ++i) LoadAlign<T, UPDATE, LoadDist::DIST_DINTLV_B16>(r, s, source, 128),
        StoreAlign<T, StoreDist::DIST_INTLV_B16>(target, r, s, CreateAddrReg<T>(i, 128), all)""",
        """LoadUnAlignPre(in, source); for (int count : {5, 128, 0, 100, 23, 128})
        LoadUnAlign(r, in, source, count), StoreUnAlign(target, r, out, count); StoreUnAlignPost(target, out, 0)""",
        """for (int i = 0; i < 16; ++i) a = CreateAddrReg<T>(i, 24), LoadUnAlignPre(in, source, a),
        LoadUnAlign(r, in, source, a, 0), StoreUnAlign(target, r, out, a); StoreUnAlignPost(target, out, a)""",
        "for (int i = 0; i < 384; i += 3) Load(r, source + i), Store(target + i, r, 3)",
        """MaskReg m; for (int i = 0; i < 24; ++i)
        LoadAlign<T, UPDATE>(m, source, 32), StoreAlign<T, UPDATE>(target, m, 32)""",
        """Pair<int64_t> p; auto *x = at<int64_t>(1), *y = at<int64_t>(0); LoadUnAlignPre(in, x);
        for (int count : {33, 63}) DataCopyUnAlign(p, in, x, count), DataCopyUnAlign(y, p, out, count);
        DataCopyUnAlignPost(y, out, 0)""",
    ]
]
PAIR = "auto p = from<Pair<int64_t>>(1); keep((RegTensor<int32_t>&)p.reg[0]); keep((RegTensor<int32_t>&)p.reg[1], 256)"
STORE_PAIR = "StoreAlign(at<int64_t>(0), from<Pair<int64_t>>(1), given())"
LOAD_BLOCKS = (
    "RegTensor<half> r; LoadAlign<half, DataCopyMode::DATA_BLOCK_COPY>(r, at<half>(1), n[0], given()); keep(r)"
)
STORE_BLOCKS = "StoreAlign<half, DataCopyMode::DATA_BLOCK_COPY>(at<half>(0), from<RegTensor<half>>(1), 3, given())"
GATHER_BLOCKS = "RegTensor<half> r; GatherB(r, at<half>(1), from<RegTensor<uint32_t>>(2), given()); keep(r)"
STORE_MASKS = """StoreAlign<uint8_t, MaskDist::DIST_PACK>(at<uint8_t>(0), given());
    UnalignReg out; auto* halves = at<half>(0, 16); StoreUnAlign(halves, given(), out);
    auto* floats = (float*)halves; StoreUnAlign(floats, given(), out); StoreUnAlignPost(floats, out, 0)"""
SQUEEZED = """ClearSpr<SpecialPurposeReg::AR>(); UnalignReg out; RegTensor<float> r;
    for (int i = 0; i < 2; ++i) {
        Squeeze<float, Reg::GatherMaskMode::STORE_REG>(r, from<RegTensor<float>>(1, 256 * i), given(i));
        StoreUnAlign(at<float>(0, 4), r, out);
    }
    StoreUnAlignPost(at<float>(0, 4), out); *at<int32_t>(0) = GetSpr<SpecialPurposeReg::AR>()"""

LINES = FunctionLines(
    [
        *map(load, LOADS),
        *map(load_two, WIDTHS),
        *(store(mode, bits) for mode, (bits, _) in STORES.items()),
        *(store(f"FIRST_ELEMENT_B{bits}", bits) for bits in WIDTHS),
        *map(store_two, WIDTHS),
        *(call(*types) for call in (gather, scatter) for types in GATHERS),
        *map(load_mask, ["NORM", "US", "DS"]),
        *COPIES,
        *[PAIR, STORE_PAIR, LOAD_BLOCKS, STORE_BLOCKS, GATHER_BLOCKS, STORE_MASKS, SQUEEZED],
    ]
)
RANDOM = seeded("transfers")
OLD, DATA, OTHER = (random_bytes(RANDOM, 4096) for _ in range(3))
MASKS = random_masks(RANDOM)


def assert_starts_with(result, expected):
    """What follows must be as it was."""
    data = expected.tobytes()
    assert result[: OLD.size].tobytes() == data + OLD[len(data) :].tobytes()


@pytest.mark.parametrize("mode", LOADS)
def test_a_load_spreads_its_elements(mode):
    bits, alignment, model = LOADS[mode]
    expected = model(DATA[3 * alignment :].view(unsigned(bits))).view("u1")[:SIZE]
    assert_starts_with(LINES.run(load(mode), OLD, DATA, numbers=[3 * alignment]), expected)


@pytest.mark.parametrize("bits", WIDTHS)
def test_a_load_of_two_registers_deals_elements_out(bits):
    expected = DATA[: 2 * SIZE].view(unsigned(bits)).reshape(-1, 2).T
    assert_starts_with(LINES.run(load_two(bits), OLD, DATA), expected)


@pytest.mark.parametrize("mode", STORES)
def test_a_store_writes_the_selected_lanes(mode):
    lane, kept = STORES[mode]
    values = DATA[:SIZE].view(unsigned(lane)).astype(unsigned(kept))
    for mask in MASKS:
        expected = np.where(mask[:: lane // 8], values, OLD.view(values.dtype)[: len(values)])
        assert_starts_with(LINES.run(store(mode, lane), OLD, DATA, masks=mask), expected)


@pytest.mark.parametrize("bits", WIDTHS)
def test_stores_of_one_element_and_of_two_registers_ignore_the_mask(bits):
    size = bits // 8
    result = LINES.run(store(f"FIRST_ELEMENT_B{bits}", bits), OLD, DATA, numbers=[size])
    assert_starts_with(result, np.concatenate([OLD[:size], DATA[:size]]))
    halves = [values[:SIZE].view(unsigned(bits)) for values in (DATA, OTHER)]
    assert_starts_with(LINES.run(store_two(bits), OLD, DATA, OTHER), np.stack(halves, 1))


def test_a_pair_has_the_low_halves_in_its_first_register():
    assert_starts_with(LINES.run(PAIR, OLD, DATA), DATA[: 2 * SIZE].view("u4").reshape(-1, 2).T)
    for mask in MASKS:
        expected = np.where(mask[::4], DATA.view("u8")[:64], OLD.view("u8")[:64])
        assert_starts_with(LINES.run(STORE_PAIR, OLD, DATA, masks=mask), expected)


@pytest.mark.parametrize("line", COPIES, ids=range(len(COPIES)))
def test_each_way_to_step_on(line):
    assert_starts_with(LINES.run(line, OLD, DATA), DATA[: 3 * SIZE])


@pytest.mark.parametrize("mask", MASKS, ids=range(len(MASKS)))
def test_blocks_move_by_a_stride_or_by_offsets(mask):
    blocks, selected = DATA.reshape(-1, 32), mask[::2].reshape(8, 16)
    for stride in 0, 3:
        expected = blocks[stride * np.arange(8)] * selected.any(1, keepdims=True)
        assert_starts_with(LINES.run(LOAD_BLOCKS, OLD, DATA, masks=mask, numbers=[stride]), expected)

    expected = OLD.view("u2").reshape(-1, 16).copy()
    expected[:24:3][selected] = DATA[:SIZE].view("u2").reshape(8, 16)[selected]
    assert_starts_with(LINES.run(STORE_BLOCKS, OLD, DATA, masks=mask), expected)

    chosen = seeded("blocks").integers(0, len(blocks), 8, "u4")
    assert_starts_with(LINES.run(GATHER_BLOCKS, OLD, DATA, 32 * chosen, masks=mask), blocks[chosen] * mask[:32:4, None])


@pytest.mark.parametrize("types", GATHERS, ids=str)
def test_gather_and_scatter(types):
    register, bits, index_type = types
    lane, element = unsigned(max(bits, 16)), unsigned(bits)
    count = SIZE * (2 if "Pair" in register else 1) // lane.itemsize
    indices = seeded(types).permutation(400).astype(unsigned(int(index_type[-5:-3])))
    for mask in MASKS:
        selected = mask[:: SIZE // count]
        expected = DATA.view(element)[indices[:count]].astype(lane) * selected
        assert_starts_with(LINES.run(gather(*types), OLD, DATA, indices, masks=mask), expected)
        expected = OLD.view(element).copy()
        expected[indices[:count][selected]] = DATA.view(lane)[:count][selected].astype(element)
        assert_starts_with(LINES.run(scatter(*types), OLD, DATA, indices, masks=mask), expected)


def test_masks_load_and_store_their_bits():
    bits = np.unpackbits(DATA, bitorder="little")
    for mode, expected in {"NORM": bits, "US": bits.repeat(2), "DS": bits[::2]}.items():
        assert bits_of(LINES.run(load_mask(mode), OLD, DATA)).tolist() == expected[:SIZE].tolist()
    mask = MASKS[-1]
    expected = np.packbits(np.concatenate([mask[::2], mask[::2], mask[::4]]), bitorder="little")
    assert_starts_with(LINES.run(STORE_MASKS, OLD, masks=mask), expected)


def test_squeezed_lanes_follow_each_other_and_are_counted():
    kept = DATA.view("u4")[:128][np.concatenate(MASKS[2:])[::4]]
    assert_starts_with(LINES.run(SQUEEZED, OLD, DATA, masks=MASKS[2:]), np.append(np.uint32(kept.nbytes), kept))
